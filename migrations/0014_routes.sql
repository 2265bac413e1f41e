-- Routes in dc mode: waypoints wait here, stations cut them into chunks, and an aircraft flies from one into the next.

-- Adds waypoints, `p_length_m` long, to a job's route. They were checked as following waypoint number `p_after`.
create function artex.append_waypoints(p_job bigint, p_after bigint, p_waypoints jsonb, p_length_m float8) returns void
language plpgsql as $$
declare
    extended bigint;
begin
    perform artex.lock_job(p_job, 'extended', artex.unfinished_states());
    update artex.route
    set appended = appended + jsonb_array_length(p_waypoints), appended_to = coalesce(p_waypoints -> -1, appended_to),
        unplanned_m = unplanned_m + p_length_m
    where job_id = p_job and appended = p_after and not is_broken
    returning id into extended;
    if not found then
        raise exception 'the route of job % has changed meanwhile, and nothing was appended', p_job;
    end if;
    insert into artex.waypoint
    select extended, p_after + number, body from jsonb_array_elements(p_waypoints) with ordinality given (body, number);
end $$;

create function artex.begin_route(p_job bigint, p_last_chunk bigint, p_route jsonb) returns void language sql
begin atomic
    insert into artex.route (job_id, setting, chunk_size, last_chunk, planned_to, appended_to)
    values (p_job, (p_route ->> 'setting')::json, (p_route -> 'chunk_size')::integer, p_last_chunk,
        p_route -> 'planned_to', p_route -> 'planned_to');
    select artex.append_waypoints(p_job, 0, p_route -> 'waypoints', (p_route -> 'length_m')::float8);
end;

-- Posts the tasks that were planned for the `p_count` waypoints after number `p_after`, each waiting for
-- the one before. It does nothing if another station was quicker.
create function artex.add_chunks(p_job bigint, p_after bigint, p_count integer, p_length_m float8, p_tasks jsonb[])
returns void language plpgsql as $$
declare
    job artex.job;
    route artex.route;
    task artex.task_queue;
    given jsonb;
    added bigint;
begin
    select * into job from artex.job where id = p_job for no key update;
    select * into route from artex.route r where r.job_id = p_job and r.planned = p_after and not r.is_broken;
    if not found or job.state <> all (artex.unfinished_states()) then
        return;
    end if;
    foreach given in array p_tasks loop
        task := jsonb_populate_record(null::artex.task_queue, given);
        task.chunk := (select t.chunk + 1 from artex.task_queue t where t.id = route.last_chunk);
        task.sortie := task.chunk;
        task.awaited := true;
        task.job_id := p_job;
        task.live := job.live;
        task.crew := case when job.own_simulators then p_job else 0 end;
        task.priority := job.priority;
        task.lane := artex.lane_for(task, job.conditions);
        added := artex.add_task(task);
        insert into artex.task_dependency values (added, route.last_chunk);
        route.last_chunk := added;
    end loop;
    update artex.route r
    set last_chunk = route.last_chunk, planned = p_after + p_count, problem = null,
        planned_to = (select w.body from artex.waypoint w where w.route_id = r.id and w.number = p_after + p_count),
        unplanned_m = case when p_after + p_count < r.appended then r.unplanned_m - p_length_m else 0 end
    where r.job_id = p_job;
    delete from artex.waypoint w where w.route_id = route.id and w.number <= p_after + p_count;
    perform artex.reoffer(p_job);
end $$;

-- The chunk after the one that an attempt flies, with a number for the attempt that `artex.fly_on` would make.
-- It holds nothing: nobody else is offered that chunk while this one is open.
create function artex.next_chunk(p_worker text, p_attempt bigint) returns setof artex.claimed language sql
begin atomic
    select nextval('artex.attempt_id_seq'), t.id, t.from_m, t.to_m, t.payload, true
    from artex.attempt a
    join artex.task_dependency d on d.depends_on = a.root
    join artex.task_queue t on t.job_id = a.job_id and t.root = d.task_id
    where a.id = p_attempt and a.worker_id = p_worker and a.ended_at is null
        and t.status = 'pending' and t.chunk is not null and not t.held;
end;

-- Completes the chunk of attempt `p_from`, whose aircraft is up, and launches the next as `p_attempt`, under
-- that take-off's clearance. Only after `launched` may the aircraft leave the flight that it holds, and
-- that flight keeps its airspace until it is reported.
create function artex.fly_on(
    p_worker text, p_attempt bigint, p_flight jsonb, p_seen bigint[], p_flight_left_s float8,
    p_from bigint, p_task bigint, p_start_point integer
) returns text language plpgsql as $$
declare
    ending constant artex.attempt := artex.lock_attempt(p_from);
    job artex.job;
    task artex.task_queue;
begin
    perform set_config('synchronous_commit', 'on', true);
    select * into job from artex.job where id = ending.job_id;
    select * into task from artex.task_queue t
    where t.id = p_task and t.job_id = job.id and t.status = 'pending' and not t.held
        and t.chunk = (select own.chunk + 1 from artex.task_queue own where own.id = ending.task_id)
    for no key update;
    if (found and job.state = 'in_progress' and ending.worker_id = p_worker and ending.ended_at is null
        and ending.launched_at is not null and not ending.off_path and ending.lease_until > clock_timestamp()) is not true
        -- An order that is on its way must not be left behind with the old attempt.
        or ending.order_until > clock_timestamp() and ending.order_kind <> 'resume'
    then
        return 'superseded';
    elsif artex.wind_obstacle(job, task.pad_lat, task.pad_lon, task.wind_m_s) is not null or not exists (
        select from artex.lane l, artex.candidates(l, 0) own
        where l.id = task.lane and own.worker_id = p_worker and own.lack is null
            and coalesce((own.load_metrics ->> 'free_storage_mb')::float8, 0)
                >= coalesce((job.conditions ->> 'min_free_storage_mb')::float8, 0)
    ) then
        return 'unfit';
    end if;
    perform pg_advisory_xact_lock(hashtextextended(format('artex airspace %s %s', task.live, task.crew), 0));
    if exists (
        select from artex.traffic(p_from) other where other.worker_id <> p_worker and (other.off_path or other.id <> all (p_seen))
    ) then
        return 'traffic';
    end if;

    update artex.attempt set ended_at = now(), flown_m = to_m, certain = true where id = p_from;
    update artex.task_queue set status = 'completed' where id = ending.task_id;
    update artex.task_queue
    set status = 'assigned', assigned_to = p_worker, attempt = p_attempt, offered_at = null, error_msg = null
    where id = p_task;
    insert into artex.attempt (id, task_id, job_id, root, awaited, worker_id, lease_until, flown_m, to_m, speedup,
        next_point, flight, launched_at, took_off_at, airborne_until)
    values (p_attempt, p_task, job.id, task.root, task.awaited, p_worker, clock_timestamp() + artex.lease(), task.from_m,
        task.to_m, ending.speedup, p_start_point, p_flight, clock_timestamp(), coalesce(ending.took_off_at, ending.launched_at),
        artex.latest_landing(greatest(task.timeout_seconds, p_flight_left_s), ending.speedup));
    return 'launched';
end $$;
