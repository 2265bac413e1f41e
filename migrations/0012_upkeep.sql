-- Upkeep. One station at a time does it, and each duty is a transaction of its own.

-- Whether this station keeps the board: it did last, or the one that did has been silent for 3 s.
-- A longer gap than a take-over explains was an outage, and workers get as long again to come back.
create function artex.keep(p_station text) returns boolean language plpgsql as $$
declare
    last artex.keeper;
    gap interval;
begin
    perform set_config('synchronous_commit', 'off', true);
    select * into last from artex.keeper for no key update skip locked;
    gap := now() - last.kept_at;
    if not found or last.station <> p_station and gap < interval '3 seconds' then
        return false;
    elsif gap > interval '5 seconds' then
        last.outage_began := case when last.kept_at < last.grace_until then last.outage_began else last.kept_at end;
        last.grace_until := now() + least(now() - last.outage_began + interval '5 seconds', artex.longest_grace());
    end if;
    update artex.keeper
    set station = p_station, kept_at = now(), outage_began = last.outage_began, grace_until = last.grace_until,
        crowded = (select count(*) > 200 from artex.worker_status);
    return true;
end $$;

-- Ends ARTEX's own transactions that have been open for too long. Anybody else's are left to the doctor.
create function artex.end_stuck_transactions() returns void language sql
begin atomic
    select pg_terminate_backend(pid) from pg_stat_activity
    where datname = current_database() and application_name = 'artex' and usename = current_user and pid <> pg_backend_pid()
        and xact_start < now() - (select artex.duration('upkeep.stuck_after'));
end;

-- Whether an open attempt's time is up: its lease before launch, its latest landing after.
create function artex.has_lapsed(a artex.attempt) returns boolean language sql stable
return a.ended_at is null and coalesce(a.airborne_until, a.lease_until) < now();

-- Takes tasks back from silent workers (flight rule 3). A job that is locked waits for the next call.
create function artex.recover() returns void language plpgsql as $$
declare
    grace constant timestamptz := (select grace_until from artex.keeper);
    lapsed artex.attempt;
    due bigint;
begin
    if now() < grace then
        return;
    end if;
    for lapsed in select * from artex.attempt a where a.ended_at is null and artex.has_lapsed(a) order by job_id loop
        perform from artex.job where id = lapsed.job_id for no key update skip locked;
        continue when not found;
        lapsed := artex.lock_attempt(lapsed.id);
        if artex.has_lapsed(lapsed) then
            perform artex.end_attempt(lapsed, 'timeout', false, format('%s fell silent.', lapsed.worker_id));
            notify artex_work;
        end if;
    end loop;

    insert into artex.alert (kind, message, live, job_id, task_id, worker_id, lat, lon, key)
    select 'worker_lost', format('%s fell silent in flight. Its airspace stays reserved.', w.worker_id), coalesce(w.live, true),
        a.job_id, a.task_id, w.worker_id, (w.telemetry ->> 'lat')::float8, (w.telemetry ->> 'lon')::float8, 'lost ' || a.id
    from artex.attempt a join artex.worker_presence w on w.worker_id = a.worker_id
    where a.ended_at is null and a.launched_at is not null and a.lease_until < now() and w.lost
        and not exists (select from artex.alert where key = 'lost ' || a.id)
    on conflict (key) do nothing;

    -- A rehearsal's own simulators die with their station, and nobody else can fly its tasks.
    for due in
        select j.id from artex.job j
        where j.finished_at is null and j.own_simulators
            and greatest(grace, coalesce((select max(w.last_heartbeat) from artex.worker_status w where w.crew = j.id), j.created_at))
                < now() - artex.duration('upkeep.rehearsal_patience')
        for no key update skip locked
    loop
        perform artex.dismiss_crew(due, 'cancelled', 'Its simulators stopped.');
    end loop;
    -- A last heartbeat can arrive just after its crew was dismissed.
    delete from artex.worker_status w
    where w.crew <> 0 and (select j.finished_at is not null from artex.job j where j.id = w.crew) is not false;

    -- `artex.complete` leaves a job open if its other tasks were withdrawn in the same instant.
    for due in
        select id from artex.job where finished_at is null and started_at is not null and not artex.has_open_tasks(id)
        for no key update skip locked
    loop
        perform artex.finish_job_if_done(due);
    end loop;
end $$;

-- Drops the points of a job's tracks that lie within a metre of the line between their neighbours.
create function artex.thin_tracks(p_job bigint) returns void language plpgsql as $$
declare
    flights constant bigint[] := array(
        select id from artex.attempt where root in (select root from artex.task_queue where job_id = p_job) and job_id = p_job);
begin
    update artex.attempt set flight = null where id = any (flights) and (reported_at is not null or airborne_until < now());
    delete from artex.track_point p using (
        select attempt, number, work = lead(work) over track
            -- In degrees, a metre off the line bends it by about this much.
            and abs(lag(lat) over track + lead(lat) over track - 2 * lat) < 2e-5
            and abs(lag(lon) over track + lead(lon) over track - 2 * lon) < 2e-5
            and abs(lag(msl_m) over track + lead(msl_m) over track - 2 * msl_m) < 2
            -- A wide curve is straight at each point, so some stay in any case.
            and number % 10 <> 0 as is_straight
        from artex.track_point where attempt = any (flights)
        window track as (partition by attempt order by number)) judged
    where p.attempt = judged.attempt and p.number = judged.number and judged.is_straight;
end $$;

-- Removes old history, a bounded share at each call, so that tables stay flat.
create function artex.tidy() returns void language plpgsql as $$
declare
    events_before constant timestamptz := now() - artex.duration('history.keep_events');
    thinned timestamptz := (select thinned_to from artex.keeper);
    stop_at constant timestamptz := clock_timestamp() + interval '200 ms';
    old record;
begin
    -- Only from the front and never the last, so that the ids which remain have no gaps.
    delete from artex.event where id < (
        select coalesce(min(id) filter (where at >= events_before), max(id))
        from (select id, at from artex.event where id is not null order by id limit 10000) front);
    delete from artex.alert where acknowledged_at < events_before;
    delete from artex.weather where measured_at < now() - interval '1 day';
    delete from artex.worker_status w where last_heartbeat < now() - interval '1 day'
        and not exists (select from artex.attempt a where a.worker_id = w.worker_id and a.ended_at is null);
    if exists (select from artex.lane where used_at < now() - interval '10 minutes') then
        -- In one statement, which sees a task as either pending or held.
        delete from artex.lane where id in (
            select id from artex.lane where used_at < now() - interval '10 minutes' and id not in (
                select lane from artex.task_queue where status = 'pending'
                union select t.lane from artex.attempt a join artex.task_queue t on t.id = a.task_id where a.ended_at is null)
            for update skip locked);
    end if;

    for old in
        select id, finished_at from artex.job
        where finished_at > thinned and finished_at < now() - (select artex.duration('history.keep_full_tracks'))
        order by finished_at fetch first 100 rows with ties
    loop
        exit when clock_timestamp() > stop_at and old.finished_at > thinned;
        perform artex.thin_tracks(old.id);
        thinned := old.finished_at;
    end loop;

    -- A series goes whole, since its jobs share their tasks' roots and their mission.
    for old in
        select series, mission_id, array_agg(id) as jobs from artex.job
        where (select min(finished_at) from artex.job) < now() - (select artex.duration('history.keep_jobs'))
        group by series, mission_id
        having max(coalesce(finished_at, 'infinity')) < now() - (select artex.duration('history.keep_jobs'))
    loop
        exit when clock_timestamp() > stop_at;
        -- An aircraft that may be up keeps its airspace, however old its job.
        continue when exists (
            select from artex.attempt
            where job_id = any (old.jobs) and launched_at is not null and reported_at is null and airborne_until > now());
        delete from artex.attempt where root in (select root from artex.task_queue where job_id = any (old.jobs));
        delete from artex.task_queue where job_id = any (old.jobs);
        delete from artex.job where id = any (old.jobs);
        delete from artex.mission where id = old.mission_id;
    end loop;
    update artex.keeper set thinned_to = thinned where thinned_to < thinned;
end $$;
