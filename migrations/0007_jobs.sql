-- Posting and steering jobs. An exception raised here is a refusal in plain words.

-- In words, why some of a job has no aircraft, or null. `p_ever` overlooks a low charge.
create function artex.why_no_aircraft(p_job bigint, p_ever boolean) returns text language sql stable
return (
    select why from (select lane, max(duration_s) as duration_s from artex.task_queue where job_id = p_job and status = 'pending' group by lane) t
    join artex.lane l on l.id = t.lane, artex.why_unsuited(l, t.duration_s, p_ever) why
    where why is not null order by l.id limit 1);

create function artex.refuse_without_aircraft(job artex.job) returns void language plpgsql as $$
declare
    why text;
begin
    if job.live and job.kind = 'immediate' then
        why := artex.why_no_aircraft(job.id, true);
    end if;
    if why is not null then
        raise exception 'no suitable aircraft: %', why;
    end if;
end $$;

-- Posts one job for each of the terms' slots that is not over.
-- The first gets the tasks, and the others copy them when they are prepared. A key that has been
-- used gives the jobs that it gave then, and `fresh` false.
create function artex.post(p_terms jsonb, p_mission json, p_tracks json, p_tasks jsonb[], p_waiting integer[], p_awaited integer[],
    out ids bigint[], out fresh boolean)
language plpgsql as $$
declare
    request_key constant text := p_terms ->> 'key';
    earlier artex.submission;
    job artex.job := jsonb_populate_record(null::artex.job, p_terms);
    first artex.job;
    slot record;
    given jsonb;
    task artex.task_queue;
    tasks bigint[] := '{}';
begin
    if request_key is not null then
        perform pg_advisory_xact_lock(hashtextextended('artex submission ' || request_key, 0));
        select * into earlier from artex.submission where key = request_key;
        if earlier.digest <> p_terms ->> 'digest' then
            raise exception 'this key was used for a different submission, job %', earlier.series;
        elsif found then
            ids := array(select id from artex.job where id >= earlier.series and series = earlier.series and parent_id is null order by id);
            fresh := false;
            return;
        end if;
    end if;

    insert into artex.mission (body, planned_tracks) values (p_mission, p_tracks) returning id into job.mission_id;
    job.created_at := now();
    job.state := case job.kind when 'immediate' then 'ready' else 'created' end;
    for slot in select coalesce(start, now()) as start, "end" from jsonb_to_recordset(p_terms -> 'slots') as (start timestamptz, "end" timestamptz) loop
        if job.kind <> 'immediate' then
            continue when slot."end" <= now() or job.kind = 'timed' and slot.start + artex.duration('jobs.release_within') < now();
            job.starts_at := slot.start;
            job.launch_by := least(slot."end", case job.kind when 'timed' then slot.start + artex.duration('jobs.launch_within') end);
        end if;
        job.id := nextval('artex.job_id_seq');
        job.family := job.id;
        job.series := coalesce(job.series, job.id);
        insert into artex.job select job.*;
        ids := ids || job.id;
        if job.id = job.series then
            first := job;
        end if;
    end loop;
    if ids is null then
        raise exception 'that time has passed';
    end if;

    foreach given in array p_tasks loop
        task := jsonb_populate_record(null::artex.task_queue, given);
        task.id := nextval('artex.task_queue_id_seq');
        task.root := task.id;
        task.job_id := first.id;
        task.live := first.live;
        task.crew := case when first.own_simulators then first.id else 0 end;
        task.priority := first.priority;
        task.created_at := now();
        task.offered_at := case when first.state = 'ready' and given -> 'waits' = 'false' then now() end;
        task.lane := artex.lane_for(task, first.conditions);
        insert into artex.task_queue select task.*;
        tasks := tasks || task.id;
    end loop;
    if cardinality(p_waiting) > 0 then
        insert into artex.task_dependency select distinct tasks[a + 1], tasks[b + 1] from unnest(p_waiting, p_awaited) pair (a, b);
    end if;
    if p_terms -> 'route' <> 'null' then
        perform artex.begin_route(first.id, tasks[cardinality(tasks)], p_terms -> 'route');
    end if;
    if first.live then
        perform artex.refuse_without_aircraft(first);
    end if;
    if request_key is not null then
        insert into artex.submission values (request_key, p_terms ->> 'digest', first.id);
    end if;
    update artex.planner_state set last_plan_time = now(), active_mission_id = first.mission_id;
    notify artex_work;
    fresh := true;
end $$;

-- Locks a job that is in one of some states, or refuses.
create function artex.lock_job(p_job bigint, p_verb text, p_states text[]) returns artex.job language plpgsql as $$
declare
    job artex.job;
begin
    select * into job from artex.job where id = p_job for no key update;
    if not found then
        raise exception 'there is no job %', p_job;
    elsif job.state <> all (p_states) then
        raise exception 'job % cannot be %: it is %', p_job, p_verb, replace(job.state, '_', ' ');
    end if;
    return job;
end $$;

create function artex.unfinished_states() returns text[] language sql immutable
return array['created', 'preparing', 'ready', 'in_progress', 'paused', 'blocked'];

-- Takes back every claim on a locked job that has not launched, once its state allows no more.
create function artex.withdraw_claims(p_job bigint) returns void language plpgsql as $$
declare
    unlaunched bigint;
begin
    -- Tasks first: this waits for claims under way, whose attempts the next statement then sees.
    perform artex.reoffer(p_job);
    for unlaunched in select id from artex.attempt where job_id = p_job and ended_at is null and launched_at is null loop
        perform artex.end_attempt(artex.lock_attempt(unlaunched), null, true, null);
    end loop;
end $$;

-- Ends a job as cancelled or failed. Aircraft in the air finish their sorties.
create function artex.stop_job(p_job bigint, p_state text, p_reason text) returns void language plpgsql as $$
begin
    perform artex.lock_job(p_job, p_state, artex.unfinished_states());
    update artex.job set state = p_state, reason = p_reason, retry_at = null where id = p_job;
    update artex.task_queue set status = 'cancelled', held = false, offered_at = null where job_id = p_job and status = 'pending';
    perform artex.withdraw_claims(p_job);
    perform artex.finish_job_if_done(p_job);
end $$;

-- Stops a job's launches for a passing obstacle.
create function artex.block_job(p_job bigint, p_obstacle text) returns void language plpgsql as $$
begin
    update artex.job set state = 'blocked', reason = p_obstacle, retry_at = now() + artex.duration('jobs.cool_down') where id = p_job;
    perform artex.withdraw_claims(p_job);
end $$;

create function artex.pause_job(p_job bigint) returns void language plpgsql as $$
begin
    perform artex.lock_job(p_job, 'paused', array_remove(artex.unfinished_states(), 'paused'));
    update artex.job set state = 'paused', paused_from = state where id = p_job;
    perform artex.withdraw_claims(p_job);
end $$;

-- Lets a paused job go on, or a blocked one try again at once. Each launch is checked as ever.
create function artex.resume_job(p_job bigint) returns void language plpgsql as $$
begin
    perform artex.lock_job(p_job, 'resumed', array['paused', 'blocked']);
    update artex.job
    set state = case when state = 'paused' then paused_from when started_at is null then 'ready' else 'in_progress' end,
        reason = case when state = 'paused' then reason end
    where id = p_job;
    perform artex.reoffer(p_job);
end $$;

create function artex.set_priority(p_job bigint, p_priority integer) returns void language plpgsql as $$
begin
    perform artex.lock_job(p_job, 'given a priority', artex.unfinished_states());
    update artex.job set priority = p_priority where id = p_job;
    update artex.task_queue set priority = p_priority where job_id = p_job and status in ('pending', 'assigned');
end $$;

-- Gives a job of a series the tasks of the first, unless it has tasks.
create function artex.copy_tasks(job artex.job) returns void language plpgsql as $$
declare
    task artex.task_queue;
    originals bigint[] := '{}';
    copies bigint[] := '{}';
begin
    if exists (select from artex.task_queue where job_id = job.id) then
        return;
    end if;
    for task in select * from artex.task_queue where job_id = job.series and id = root order by id loop
        originals := originals || task.id;
        task.root := null;
        task.job_id := job.id;
        task.priority := job.priority;
        task.lane := artex.lane_for(task, job.conditions);
        copies := copies || artex.add_task(task);
    end loop;
    insert into artex.task_dependency
    select copies[array_position(originals, task_id)], copies[array_position(originals, depends_on)]
    from artex.task_dependency where task_id = any (originals);
end $$;

create function artex.attempts_used(job artex.job) returns bigint language sql stable
return 1 + (select count(*) from artex.job j where j.family = job.family and j.parent_id is not null);

-- Posts `child`, which starts as a copy of its finished parent's row, with the work that is unflown.
create function artex.add_child(child artex.job) returns artex.job language plpgsql as $$
declare
    task artex.task_queue;
begin
    child.parent_id := child.id;
    child.id := nextval('artex.job_id_seq');
    child.created_at := now();
    child.started_at := null;
    child.finished_at := null;
    child.retry_at := null;
    child.reason := null;
    insert into artex.job select child.*;
    update artex.route set job_id = child.id, is_broken = false where job_id = child.parent_id;
    -- A parent that was never prepared has no tasks of its own.
    if not exists (select from artex.task_queue where job_id = child.parent_id) then
        perform artex.copy_tasks(child);
    end if;
    for task in select distinct on (root) * from artex.task_queue where job_id = child.parent_id order by root, id desc loop
        task.from_m := artex.flown_m(task.root);
        continue when task.from_m >= task.to_m;
        task.remainder_of := task.id;
        task.job_id := child.id;
        task.priority := child.priority;
        task.fruitless_launches := 0;
        task.held := not task.repeatable and artex.in_doubt(task.root);
        task.lane := artex.lane_for(task, child.conditions);
        perform artex.add_task(task);
    end loop;
    perform artex.reoffer(child.id);
    return child;
end $$;

-- Flies now what a failed or cancelled job left unflown, as its child, whose id it returns.
create function artex.retry_job(p_job bigint) returns bigint language plpgsql as $$
declare
    job artex.job := artex.lock_job(p_job, 'retried', array['failed', 'cancelled']);
    child constant bigint := (select j.id from artex.job j where j.family = job.family and j.parent_id = p_job);
begin
    if job.finished_at is null then
        raise exception 'job % still has an aircraft in the air', p_job;
    elsif job.own_simulators then
        raise exception 'the simulators of job % have gone; rehearse its mission again', p_job;
    elsif child is not null then
        raise exception 'job % has already been retried as job %', p_job, child;
    elsif artex.attempts_used(job) >= artex.setting('jobs.max_attempts') then
        raise exception 'job % has had all of its % attempts', p_job, artex.attempts_used(job);
    end if;
    job.kind := 'immediate';
    job.state := 'ready';
    job.starts_at := null;
    job.launch_by := null;
    job := artex.add_child(job);
    if not artex.has_open_tasks(job.id) then
        raise exception 'all of job % has been flown', p_job;
    end if;
    perform artex.refuse_without_aircraft(job);
    return job.id;
end $$;
