-- What a worker does to the board beside claiming. Every time here is the database's.

-- The latest time at which an aircraft with this many seconds of flight left could still be up.
create function artex.latest_landing(flight_s float8, speedup float8) returns timestamptz language sql volatile
return clock_timestamp() + make_interval(secs => flight_s * 1.1 / speedup + 5);

-- Stores points from number `p_first` on, and returns how many the attempt then has.
create function artex.store_track(p_attempt bigint, p_stored integer, p_first integer, p_points jsonb) returns integer
language plpgsql as $$
declare
    steps float8;
begin
    if p_first > p_stored or p_first + jsonb_array_length(p_points) <= p_stored then
        return p_stored;
    end if;
    steps := round(1 / artex.setting('planner.geo_precision'));
    insert into artex.track_point
    select p_attempt, p_first + p.number - 1, round(p.lat * steps) / steps, round(p.lon * steps) / steps, p.msl_m, p.time_s, p.work
    from rows from (jsonb_to_recordset(p_points) as (lat float8, lon float8, msl_m float8, time_s float8, work boolean))
        with ordinality as p (lat, lon, msl_m, time_s, work, number)
    where p_first + p.number > p_stored;
    return p_first + jsonb_array_length(p_points);
end $$;

-- Records a worker's state and its attempt's progress, renews the lease and fetches any order.
create function artex.heartbeat(p_worker text, p_session text, p_status jsonb, p_progress jsonb) returns jsonb
language plpgsql as $$
declare
    beating artex.attempt;
    reply constant jsonb := (
        select jsonb_build_object('board', s.board_id, 'crowded', k.crowded, 'replan_s', artex.setting('planner.replan_interval'))
        from artex.planner_state s, artex.keeper k);
begin
    -- The next beat replaces this one, so it need not wait for the disk.
    perform set_config('synchronous_commit', 'off', true);
    insert into artex.worker_status as w
    select p_worker, clock_timestamp(), s.load_metrics,
           s.capabilities || coalesce((select o.capabilities from artex.worker_setting o where o.worker_id = p_worker), '{}'),
           p_session, s.live, s.crew, s.stands_for, s.phase, s.note, s.telemetry
    from jsonb_populate_record(null::artex.worker_status, p_status) s
    on conflict (worker_id) do update
    set (last_heartbeat, load_metrics, capabilities, session, live, crew, stands_for, phase, note, telemetry) =
        (excluded.last_heartbeat, excluded.load_metrics, excluded.capabilities, excluded.session, excluded.live,
         excluded.crew, excluded.stands_for, excluded.phase, excluded.note, excluded.telemetry)
    where w.session = p_session
        or w.last_heartbeat + artex.lease() < now() and (select p.lost from artex.worker_presence p where p.worker_id = p_worker);
    if not found then
        return jsonb_build_object('id_taken', true);
    elsif (p_progress -> 'board' = reply -> 'board') is not true then
        return reply;
    end if;

    -- An attempt that has ended is still followed: if its aircraft is up after all, it has its airspace again.
    select * into beating from artex.attempt where id = (p_progress ->> 'attempt')::bigint for no key update;
    if beating.worker_id is distinct from p_worker or beating.reported_at is not null then
        return reply;
    elsif beating.launched_at is null then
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
        track_points = artex.store_track(id, track_points, (p_progress ->> 'track_first')::integer, p_progress -> 'track')
    where id = beating.id
    returning * into beating;
    return reply || jsonb_build_object(
        'track_points', beating.track_points,
        'order', case when beating.order_until > clock_timestamp()
            then jsonb_build_array(beating.order_number, beating.order_kind) end);
end $$;

-- The flights that may be in the air near an attempt's task. Silence is not a landing (flight rule 3).
create function artex.traffic(p_attempt bigint) returns setof artex.attempt language plpgsql as $$
declare
    own record;
begin
    select t.live, t.crew, t.pad_lat, t.pad_lon, t.reach_m into own
    from artex.task_queue t where t.id = (select task_id from artex.attempt where id = p_attempt);
    return query
    select other.* from artex.attempt other
    where other.launched_at is not null and other.reported_at is null
        and other.airborne_until > clock_timestamp() and other.id <> p_attempt
        and (select u.live = own.live and u.crew = own.crew
                and artex.distance_m(own.pad_lat, own.pad_lon, u.pad_lat, u.pad_lon) <= own.reach_m + u.reach_m
             from artex.task_queue u where u.id = other.task_id);
end $$;

-- Where an unlaunched attempt stands: `superseded`, `uncleared` or `ready`. The wind is judged here,
-- so that nobody is asked to clear a take-off that it forbids.
create function artex.standing(p_worker text, p_attempt bigint) returns text language plpgsql as $$
declare
    held record;
    obstacle text;
begin
    select j as job, t.pad_lat, t.pad_lon, t.wind_m_s, a.cleared_until into held
    from artex.attempt a
    join artex.task_queue t on t.id = a.task_id and t.attempt = a.id
    join artex.job j on j.id = a.job_id
    where a.id = p_attempt and a.worker_id = p_worker
        and a.lease_until > clock_timestamp() and coalesce(a.ended_at, a.launched_at) is null
        and (j.state = 'in_progress' or j.state = 'ready' and coalesce(j.launch_by, 'infinity') > clock_timestamp());
    if not found then
        return 'superseded';
    end if;
    obstacle := artex.wind_obstacle(held.job, held.pad_lat, held.pad_lon, held.wind_m_s);
    if obstacle is not null then
        if (artex.lock_attempt(p_attempt)).ended_at is null then
            perform artex.block_job((held.job).id, obstacle);
        end if;
        return 'superseded';
    elsif not (held.job).live or held.cleared_until > clock_timestamp() then
        return 'ready';
    end if;
    return case when exists (
        select from artex.worker_setting where worker_id = p_worker and capabilities -> 'unattended_launch' = 'true' and not grounded)
        then 'ready' else 'uncleared' end;
end $$;

-- Checks a job's executable conditions for a locked attempt. If its worker fails them it loses the
-- task, and if no other could pass, the job fails.
create function artex.is_executable(launching artex.attempt, task artex.task_queue, p_least_mb float8) returns boolean
language plpgsql as $$
declare
    free_mb constant float8 := (
        select (load_metrics ->> 'free_storage_mb')::float8 from artex.worker_status where worker_id = launching.worker_id);
    reason constant text := format('It needs %s MB of free storage; %s has %s.',
        p_least_mb, launching.worker_id, coalesce(floor(free_mb)::text, 'not said how much it has'));
begin
    if free_mb >= p_least_mb then
        return true;
    end if;
    perform artex.end_attempt(launching, null, true, reason);
    if not exists (
        select from artex.lane l, artex.candidates(l, task.duration_s) other
        where l.id = task.lane and coalesce(other.lack, 'charge') = 'charge'
            and (other.load_metrics ->> 'free_storage_mb')::float8 >= p_least_mb
    ) then
        perform artex.stop_job(task.job_id, 'failed', reason);
    end if;
    return false;
end $$;

-- Commits a launch; only after `launched` may the aircraft arm (flight rule 2). The worker has
-- checked its path against the flights `p_seen`; any other in the air gives `traffic`, and it looks
-- again. `p_speedup` is null for a real aircraft.
create function artex.launch(
    p_worker text, p_attempt bigint, p_flight jsonb, p_seen bigint[], p_flight_left_s float8, p_speedup float8
) returns text language plpgsql as $$
declare
    launching constant artex.attempt := artex.lock_attempt(p_attempt);
    task artex.task_queue;
    least_mb float8;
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
    end if;
    least_mb := (select (conditions ->> 'min_free_storage_mb')::float8 from artex.job where id = task.job_id);
    if least_mb is not null and not artex.is_executable(launching, task, least_mb) then
        return 'unfit';
    elsif exists (select from artex.traffic(p_attempt) other where other.off_path or other.id <> all (p_seen)) then
        return 'traffic';
    end if;
    update artex.attempt
    set launched_at = clock_timestamp(), flight = p_flight, speedup = coalesce(p_speedup, 1),
        -- Arming over a bad radio can take half a minute.
        airborne_until = artex.latest_landing(greatest(task.timeout_seconds, p_flight_left_s) + 30, coalesce(p_speedup, 1))
    where id = p_attempt;
    if task.error_msg is not null then
        update artex.task_queue set error_msg = null where id = task.id;
    end if;
    update artex.job set state = 'in_progress', started_at = now() where id = task.job_id and state = 'ready';
    return 'launched';
end $$;

-- Records what a sensor has noticed in flight. Saying it twice is harmless.
create function artex.alarm(p_worker text, p_attempt bigint, p_number integer, p_alarm jsonb) returns void language sql
begin atomic
    insert into artex.alert (kind, message, live, job_id, task_id, worker_id, lat, lon, key)
    select p_alarm ->> 'sensor', p_alarm ->> 'message', j.live, j.id, a.task_id, p_worker,
        (p_alarm -> 'lat')::float8, (p_alarm -> 'lon')::float8, format('alarm %s %s', p_attempt, p_number)
    from artex.attempt a join artex.job j on j.id = a.job_id where a.id = p_attempt and a.worker_id = p_worker
    on conflict (key) do nothing;
end;

-- Takes a worker off the board, unless it holds a task: then it stays, and will show as lost.
create function artex.leave(p_worker text, p_session text) returns void language sql
begin atomic
    delete from artex.worker_status w
    where w.worker_id = p_worker and w.session = p_session
        and not exists (select from artex.attempt a where a.worker_id = p_worker and a.ended_at is null);
end;
