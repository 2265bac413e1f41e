-- All that a worker does to the board. These run with their owner's rights, so a worker's role
-- needs none on tables. Every time in them is the database's.

-- The latest time at which an aircraft with this many seconds of flight left could still be up.
create function artex.latest_landing(flight_s float8, speedup float8) returns timestamptz language sql volatile
return clock_timestamp() + make_interval(secs => flight_s * 1.1 / speedup + 5);

-- Stores points from number `p_first` on, and returns how many the attempt then has.
create function artex.store_track(stored artex.attempt, p_first integer, p_points jsonb) returns integer
language plpgsql as $$
begin
    if p_first > stored.track_points then
        return stored.track_points;
    end if;
    insert into artex.track_point
    select stored.id, p_first + p.number - 1, p.lat, p.lon, p.msl_m, p.time_s, p.work
    from rows from (jsonb_to_recordset(p_points) as (lat float8, lon float8, msl_m float8, time_s float8, work boolean))
        with ordinality as p (lat, lon, msl_m, time_s, work, number)
    where p_first + p.number > stored.track_points;
    return greatest(stored.track_points, p_first + jsonb_array_length(p_points));
end $$;

-- Records a worker's state and its attempt's progress, renews the lease and fetches any order.
create function artex.heartbeat(p_worker text, p_session text, p_status jsonb, p_progress jsonb) returns jsonb
language plpgsql security definer set search_path = '' as $$
declare
    beating artex.attempt;
    reply jsonb := (select jsonb_build_object('board', board_id) from artex.planner_state);
begin
    -- The next beat replaces this one, so it need not wait for the disk.
    perform set_config('synchronous_commit', 'off', true);
    insert into artex.worker_status as w
    select p_worker, clock_timestamp(), s.load_metrics, s.capabilities, p_session, s.live, s.crew, s.stands_for,
           s.phase, s.note, s.telemetry
    from jsonb_populate_record(null::artex.worker_status, p_status) s
    on conflict (worker_id) do update
    set (last_heartbeat, load_metrics, capabilities, session, live, crew, stands_for, phase, note, telemetry) =
        (excluded.last_heartbeat, excluded.load_metrics, excluded.capabilities, excluded.session, excluded.live,
         excluded.crew, excluded.stands_for, excluded.phase, excluded.note, excluded.telemetry)
    where w.session = p_session or w.last_heartbeat + artex.lease() < clock_timestamp();
    if not found then
        return jsonb_build_object('id_taken', true);
    end if;

    -- An attempt that has ended is still followed: if its aircraft is up after all, it has its airspace again.
    select * into beating from artex.attempt
    where id = (p_progress ->> 'attempt')::bigint and worker_id = p_worker and reported_at is null
        and p_progress -> 'board' = reply -> 'board'
    for no key update;
    if not found then
        return reply;
    end if;
    if beating.launched_at is null then
        update artex.attempt
        set lease_until = clock_timestamp() + artex.lease(),
            -- A clearance is for now, not for whenever the airspace comes free.
            cleared_until = case when p_status ->> 'phase' <> 'awaiting_airspace' then cleared_until end
        where id = beating.id;
        return reply;
    end if;
    update artex.attempt
    set lease_until = clock_timestamp() + artex.lease(),
        airborne_until = greatest(airborne_until, artex.latest_landing((p_progress ->> 'flight_left_s')::float8, speedup)),
        flown_m = greatest(flown_m, (p_progress ->> 'flown_m')::float8),
        next_point = greatest(next_point, (p_progress ->> 'next_point')::integer),
        off_path = off_path or (p_progress ->> 'off_path')::boolean,
        track_points = artex.store_track(beating, (p_progress ->> 'track_first')::integer, p_progress -> 'track')
    where id = beating.id
    returning * into beating;
    return reply || jsonb_build_object(
        'track_points', beating.track_points,
        'order', case when beating.order_until > clock_timestamp()
            then jsonb_build_array(beating.order_number, beating.order_kind) end);
end $$;

-- Whether a pending task suits an aircraft, as far as the board can tell (flight rules 5 and 8).
create function artex.suits(
    task artex.task_queue, p_live boolean, p_crew bigint, p_lat float8, p_lon float8,
    p_battery_percent float8, p_full_battery_s float8, p_declined bigint[]
) returns boolean language sql immutable
return task.status = 'pending' and not task.held and task.live = p_live and task.crew = p_crew
    and task.id <> all (p_declined)
    and task.duration_s <= p_full_battery_s * (p_battery_percent - task.reserve_percent) / 100
    and artex.distance_m(p_lat, p_lon, task.pad_lat, task.pad_lon) <= task.reach_m;

-- Each planned task beside the unfinished tasks that it waits for.
create view artex.task_wait as
select d.task_id as root, awaited.id as awaited
from artex.task_dependency d
join artex.task_queue awaited on awaited.root = d.depends_on and awaited.status in ('pending', 'assigned');

-- Takes the oldest task that suits the worker, those planned for it first.
create function artex.claim(
    p_worker text, p_session text, p_live boolean, p_lat float8, p_lon float8,
    p_battery_percent float8, p_full_battery_s float8, p_declined bigint[]
) returns table (attempt bigint, task_id bigint, from_m float8, to_m float8, payload jsonb)
language plpgsql security definer set search_path = '' as $$
declare
    claimant artex.worker_status;
    earlier artex.attempt;
    task artex.task_queue;
begin
    select * into claimant from artex.worker_status w where w.worker_id = p_worker and w.session = p_session;
    if not found then
        return;
    end if;
    -- A worker that asks has forgotten any task that it holds: it restarted, or never got the answer.
    select * into earlier from artex.attempt a where a.worker_id = p_worker and a.ended_at is null;
    if found then
        earlier := artex.lock_attempt(earlier.id);
        if earlier.ended_at is null and earlier.launched_at is null then
            perform artex.end_attempt(earlier, null, true, null);
        end if;
        return;
    end if;

    if claimant.stands_for is not null then
        select * into task from artex.task_queue t
        where t.job_id = claimant.crew and t.planned_for = claimant.stands_for
            and artex.suits(t, p_live, claimant.crew, p_lat, p_lon, p_battery_percent, p_full_battery_s, p_declined)
            and not exists (select from artex.task_wait w where w.root = t.root)
        order by t.id limit 1 for update skip locked;
    end if;
    if task.id is null then
        select * into task from artex.task_queue t
        where artex.suits(t, p_live, claimant.crew, p_lat, p_lon, p_battery_percent, p_full_battery_s, p_declined)
            and not exists (select from artex.task_wait w where w.root = t.root)
        order by t.id limit 1 for update skip locked;
    end if;
    if task.id is null then
        return;
    end if;

    insert into artex.attempt (task_id, worker_id, lease_until, flown_m)
    values (task.id, p_worker, clock_timestamp() + artex.lease(), task.from_m)
    returning id into attempt;
    update artex.task_queue t set status = 'assigned', assigned_to = p_worker, attempt = claim.attempt where t.id = task.id;
    return query select attempt, task.id, task.from_m, task.to_m, task.payload;
end $$;

-- The flights that may be in the air near an attempt's task. Silence is not a landing (flight rule 3).
create function artex.traffic(p_attempt bigint) returns setof artex.attempt
language sql security definer set search_path = ''
begin atomic
    select other.*
    from artex.attempt own
    join artex.task_queue t on t.id = own.task_id
    join artex.attempt other on other.launched_at is not null and other.reported_at is null
        and other.airborne_until > clock_timestamp() and other.id <> own.id
    join artex.task_queue u on u.id = other.task_id and u.live = t.live and u.crew = t.crew
    where own.id = p_attempt
        and artex.distance_m(t.pad_lat, t.pad_lon, u.pad_lat, u.pad_lon) <= t.reach_m + u.reach_m;
end;

-- Where an unlaunched attempt stands: `superseded`, `uncleared` or `ready`.
create function artex.standing(p_worker text, p_attempt bigint) returns text
language sql security definer set search_path = ''
return coalesce((
    select case when t.live and not coalesce(a.cleared_until > clock_timestamp(), false) then 'uncleared' else 'ready' end
    from artex.attempt a join artex.task_queue t on t.id = a.task_id and t.attempt = a.id
    where a.id = p_attempt and a.worker_id = p_worker and a.ended_at is null and a.launched_at is null
        and a.lease_until > clock_timestamp()), 'superseded');

-- Commits a launch; only after `launched` may the aircraft arm (flight rule 2). The worker has
-- checked its path against the flights `p_seen`; any other in the air gives `traffic`, and it looks
-- again. `p_speedup` is null for a real aircraft.
create function artex.launch(
    p_worker text, p_attempt bigint, p_flight jsonb, p_seen bigint[], p_flight_left_s float8, p_speedup float8
) returns text language plpgsql security definer set search_path = '' as $$
declare
    launching artex.attempt := artex.lock_attempt(p_attempt);
    task artex.task_queue;
    standing text;
begin
    perform set_config('synchronous_commit', 'on', true);
    select * into task from artex.task_queue where id = launching.task_id;
    -- One launch at a time in an airspace, or two could each miss the other.
    perform pg_advisory_xact_lock(hashtextextended(format('artex airspace %s %s', task.live, task.crew), 0));
    standing := artex.standing(p_worker, p_attempt);
    if standing <> 'ready' then
        return standing;
    elsif task.live <> (p_speedup is null) then
        raise exception 'a simulator cannot fly a live task, nor a real aircraft a rehearsal';
    elsif exists (select from artex.traffic(p_attempt) other where other.off_path or other.id <> all (p_seen)) then
        return 'traffic';
    end if;
    update artex.attempt
    set launched_at = clock_timestamp(), flight = p_flight, speedup = coalesce(p_speedup, 1),
        -- Arming over a bad radio can take half a minute.
        airborne_until = artex.latest_landing(greatest(task.timeout_seconds, p_flight_left_s) + 30, coalesce(p_speedup, 1))
    where id = p_attempt;
    update artex.task_queue set error_msg = null where id = task.id;
    update artex.job set state = 'in_progress', started_at = now() where id = task.job_id and state = 'ready';
    return 'launched';
end $$;

-- A worker's last word on an attempt: its aircraft is down, or never left. Saying it twice is harmless.
create function artex.report(
    p_worker text, p_attempt bigint, p_flown_m float8, p_certain boolean, p_reason text, p_track jsonb
) returns void language plpgsql security definer set search_path = '' as $$
declare
    reported artex.attempt := artex.lock_attempt(p_attempt);
begin
    if reported.worker_id is distinct from p_worker or reported.reported_at is not null then
        return;
    end if;
    update artex.attempt
    set reported_at = now(),
        flown_m = case when launched_at is null then flown_m else greatest(flown_m, p_flown_m) end,
        track_points = artex.store_track(reported, 0, p_track)
    where id = p_attempt
    returning * into reported;
    if reported.ended_at is null then
        perform artex.end_attempt(reported, 'failed', p_certain, p_reason);
    elsif reported.launched_at is not null then
        perform artex.reconcile(reported, p_certain);
    end if;
end $$;

-- Takes a worker off the board, unless it holds a task: then it stays, and will show as lost.
create function artex.leave(p_worker text, p_session text) returns void
language sql security definer set search_path = ''
begin atomic
    delete from artex.worker_status w
    where w.worker_id = p_worker and w.session = p_session
        and not exists (select from artex.attempt a where a.worker_id = p_worker and a.ended_at is null);
end;
