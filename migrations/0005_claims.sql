-- Which aircraft may take which task (flight rules 1, 5 and 8).

-- The lane of a task, made if there is none.
create function artex.lane_for(task artex.task_queue, p_conditions jsonb) returns bigint language plpgsql as $$
declare
    needed constant jsonb := (
        select coalesce(jsonb_object_agg(lower(name), true), '{}') from jsonb_array_elements_text(task.payload -> 'sensors') name)
        || case when task.payload -> 'alarm_temp' <> 'null' then '{"thermal": true}' else '{}' end::jsonb;
    cores constant integer := least((task.payload -> 'min_cpu_cores')::bigint, 1000000);
    charge constant float8 := coalesce((p_conditions ->> 'min_battery_percent')::float8, 0);
    least_s constant float8 := floor(task.duration_s / 300) * 300;
    -- The place is rounded by less than a kilometre, which the reach makes up for.
    north constant float8 := round(task.pad_lat * 100) / 100;
    east constant float8 := round(task.pad_lon * 100) / 100;
    reach constant float8 := ceil(task.reach_m / 1000 + 1) * 1000;
    lane bigint;
begin
    -- Upkeep removes only lanes that have not been used for much longer than this.
    select id into lane from artex.lane
    where (live, crew, sensors, min_cpu_cores, min_battery_percent, reserve_percent, least_duration_s, lat, lon, reach_m)
        = (task.live, task.crew, needed, cores, charge, task.reserve_percent, least_s, north, east, reach)
        and used_at > now() - interval '1 minute';
    if not found then
        -- One at a time, or two posts could each wait for the other's lane.
        perform pg_advisory_xact_lock(hashtextextended('artex lanes', 0));
        insert into artex.lane (live, crew, sensors, min_cpu_cores, min_battery_percent, reserve_percent, least_duration_s, lat, lon, reach_m)
        values (task.live, task.crew, needed, cores, charge, task.reserve_percent, least_s, north, east, reach)
        on conflict (live, crew, sensors, min_cpu_cores, min_battery_percent, reserve_percent, least_duration_s, lat, lon, reach_m)
        do update set used_at = now()
        returning id into lane;
    end if;
    return lane;
end $$;

-- What keeps an aircraft from a lane's task of some duration, or null. What is unknown is no obstacle.
create function artex.lack(
    lane artex.lane, p_duration_s float8, p_capabilities jsonb, p_lat float8, p_lon float8,
    p_battery_percent float8, p_full_battery_s float8
) returns text language plpgsql immutable as $$
begin
    return case
        when not p_capabilities @> lane.sensors then 'sensors'
        when lane.min_cpu_cores > coalesce((p_capabilities -> 'cpu_cores')::float8, 1) then 'cores'
        when artex.distance_m(p_lat, p_lon, lane.lat, lane.lon) > lane.reach_m then 'site'
        when p_duration_s > p_full_battery_s * (100 - lane.reserve_percent) / 100 then 'endurance'
        when p_battery_percent < lane.min_battery_percent
            or p_duration_s > p_full_battery_s * (p_battery_percent - lane.reserve_percent) / 100 then 'charge' end;
end $$;

-- The workers in contact that could serve a lane, each with what it lacks by its last heartbeat.
create function artex.candidates(lane artex.lane, p_duration_s float8)
returns table (worker_id text, phase text, capabilities jsonb, load_metrics jsonb, lack text) language sql stable
begin atomic
    select w.worker_id, w.phase, w.capabilities, w.load_metrics,
        artex.lack(lane, p_duration_s, w.capabilities, (w.telemetry ->> 'lat')::float8, (w.telemetry ->> 'lon')::float8,
            (w.load_metrics ->> 'battery_percent')::float8, (w.capabilities -> 'full_battery_s')::float8)
    from artex.worker_presence w
    where w.live = lane.live and w.crew = lane.crew and not w.lost;
end;

-- In words, why no worker can take a lane's task, or null if one can. `p_ever` overlooks a low charge.
create function artex.why_unsuited(lane artex.lane, p_duration_s float8, p_ever boolean) returns text
language plpgsql stable as $$
declare
    named constant integer := 3;
    nearest text;
    have text[];
begin
    -- Those that come nearest speak for all.
    select coalesce(lack, 'nothing') into nearest from artex.candidates(lane, p_duration_s)
    order by array_position(array[null, 'charge', 'endurance', 'site', 'cores', 'sensors'], lack) limit 1;
    if not found then
        return case when lane.live then 'no real aircraft is online' else 'no simulator is online' end;
    elsif nearest = 'nothing' or p_ever and nearest = 'charge' then
        return null;
    end if;
    have := array(
        select worker_id || case lack
            when 'sensors' then ' has ' || coalesce((
                select string_agg(key, ', ' order by key) from jsonb_each(capabilities)
                where value = 'true' and key <> 'unattended_launch'), 'no sensors')
            when 'cores' then ' has ' || coalesce(capabilities ->> 'cpu_cores', '1')
            when 'site' then ' is out of reach'
            when 'endurance' then ' has too small a battery'
            else format(' has %s%%', round((load_metrics ->> 'battery_percent')::float8)) end
        from artex.candidates(lane, p_duration_s)
        where lack = nearest and not (lack = 'charge' and phase = 'flying') order by worker_id limit named + 1);
    if cardinality(have) = 0 or nearest = 'charge' and exists (
        select from artex.candidates(lane, p_duration_s) where lack = 'charge' and phase = 'flying'
    ) and not exists (
        select from artex.candidates(lane, p_duration_s) where lack = 'charge' and phase in ('idle', 'awaiting_battery')
    ) then
        return 'every suitable aircraft is busy';
    end if;
    return concat_ws('; ', 'needs ' || case nearest
            when 'sensors' then (select string_agg(name, ', ' order by name) from jsonb_object_keys(lane.sensors) name)
            when 'cores' then lane.min_cpu_cores || ' CPU cores'
            when 'site' then 'an aircraft near its pad'
            when 'endurance' then ceil(p_duration_s / 60) || ' min of flight'
            else 'more charge' end,
        array_to_string(have[:named], case nearest when 'sensors' then '; ' else ', ' end), case when cardinality(have) > named then 'and others' end);
end $$;

create type artex.claimed as (attempt bigint, task_id bigint, from_m float8, to_m float8, payload jsonb, is_chunk boolean);

-- Gives a worker that holds nothing the most urgent task that suits it, and among those the oldest.
create function artex.take(
    p_worker text, p_session text, p_live boolean, p_lat float8, p_lon float8,
    p_battery_percent float8, p_full_battery_s float8, p_declined bigint[]
) returns artex.claimed language plpgsql as $$
declare
    head_start constant interval := '2 seconds';
    much_less_cpu constant float8 := 25;
    claimant record;
    lanes bigint[];
    this_lane bigint;
    offered_by timestamptz;
    chosen tid;
    task record;
begin
    select w.crew, w.stands_for, (w.load_metrics ->> 'cpu_percent')::float8 as cpu_percent, array(
        select l.id from artex.lane l
        where l.live = p_live and l.crew = w.crew
            and artex.lack(l, l.least_duration_s, w.capabilities, p_lat, p_lon, p_battery_percent, p_full_battery_s) is null) as lanes
    into claimant from artex.worker_status w where w.worker_id = p_worker and w.session = p_session;
    if not found then
        return null;
    end if;
    lanes := claimant.lanes;

    -- A rehearsal's own simulator takes the sorties that were planned for it first.
    if claimant.stands_for is not null then
        select t.ctid into chosen from artex.task_queue t
        where t.job_id = claimant.crew and t.status = 'pending' and t.planned_for = claimant.stands_for
            and t.offered_at is not null and t.lane = any (lanes) and t.id <> all (p_declined)
            and t.duration_s <= p_full_battery_s * (p_battery_percent - t.reserve_percent) / 100
        order by t.id limit 1 for no key update skip locked;
    end if;
    if cardinality(lanes) > 1 then
        lanes := array(
            select l from unnest(lanes) l, lateral (
                select t.priority, t.id from artex.task_queue t
                where t.lane = l and t.offered_at is not null and t.id <> all (p_declined)
                order by t.priority desc, t.id limit 1) head
            order by head.priority desc, head.id);
    end if;
    foreach this_lane in array lanes loop
        exit when chosen is not null;
        offered_by := 'infinity';
        -- An idle worker with much less load gets a head start.
        if claimant.cpu_percent > much_less_cpu and claimant.crew = 0 then
            if exists (
                select from artex.lane l, artex.candidates(l, l.least_duration_s) rival
                where l.id = this_lane and rival.phase = 'idle' and rival.lack is null
                    and (rival.load_metrics ->> 'cpu_percent')::float8 < claimant.cpu_percent - much_less_cpu
            ) then
                offered_by := clock_timestamp() - head_start;
            end if;
        end if;
        select t.ctid into chosen from artex.task_queue t
        where t.lane = this_lane and t.offered_at <= offered_by and t.id <> all (p_declined)
            and t.duration_s <= p_full_battery_s * (p_battery_percent - t.reserve_percent) / 100
        order by t.priority desc, t.id limit 1 for no key update skip locked;
    end loop;
    if chosen is null then
        return null;
    end if;

    update artex.task_queue t
    set status = 'assigned', assigned_to = p_worker, attempt = nextval('artex.attempt_id_seq'), offered_at = null
    where t.ctid = chosen
    returning t.attempt, t.id, t.job_id, t.root, t.awaited, t.from_m, t.to_m, t.payload, t.chunk into task;
    insert into artex.attempt (id, task_id, job_id, root, awaited, worker_id, lease_until, flown_m, to_m)
    values (task.attempt, task.id, task.job_id, task.root, task.awaited, p_worker, clock_timestamp() + artex.lease(), task.from_m, task.to_m);
    return (task.attempt, task.id, task.from_m, task.to_m, task.payload, task.chunk is not null)::artex.claimed;
end $$;

create function artex.claim(
    p_worker text, p_session text, p_live boolean, p_lat float8, p_lon float8,
    p_battery_percent float8, p_full_battery_s float8, p_declined bigint[]
) returns setof artex.claimed language plpgsql as $$
declare
    earlier artex.attempt;
    claimed artex.claimed;
begin
    -- Nothing arms on a claim. The launch waits for the disk, and with it for all that came before.
    perform set_config('synchronous_commit', 'off', true);
    -- A worker that asks has forgotten any task that it holds: it restarted, or never got the answer.
    select * into earlier from artex.attempt a where a.worker_id = p_worker and a.ended_at is null;
    if not found then
        claimed := artex.take(p_worker, p_session, p_live, p_lat, p_lon, p_battery_percent, p_full_battery_s, p_declined);
        if claimed.attempt is not null then
            return next claimed;
        end if;
    elsif exists (select from artex.worker_status w where w.worker_id = p_worker and w.session = p_session) then
        earlier := artex.lock_attempt(earlier.id);
        if earlier.ended_at is null and earlier.launched_at is null then
            perform artex.end_attempt(earlier, null, true, null);
        end if;
    end if;
end $$;
