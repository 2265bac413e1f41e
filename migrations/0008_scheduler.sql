-- Preparing, releasing, expiring and retrying jobs, by the database's clock.

-- In words, which ready condition keeps a prepared job waiting, or null.
create function artex.unmet_condition(job artex.job) returns text language plpgsql stable as $$
begin
    if job.starts_at > now() then
        return 'its start time has not come';
    elsif job.kind = 'timed' and job.parent_id is null then
        return null;
    end if;
    return coalesce(
        (select min(artex.wind_obstacle(job, pad_lat, pad_lon, wind_m_s))
         from (select distinct pad_lat, pad_lon, wind_m_s from artex.task_queue where job_id = job.id and status = 'pending') pad),
        -- One aircraft that can start is enough.
        (select case when bool_and(why is not null) then min(why) end
         from (select lane, min(duration_s) as duration_s from artex.task_queue where job_id = job.id and status = 'pending' group by lane) t
         join artex.lane l on l.id = t.lane, artex.why_unsuited(l, t.duration_s, false) why));
end $$;

-- In words, why a job's tasks may not be claimed, or null.
create function artex.why_job_waits(job artex.job) returns text language sql stable
return case job.state
    when 'created' then 'its start time has not come'
    when 'preparing' then coalesce(artex.unmet_condition(job), 'no station has released it yet')
    when 'paused' then 'the job is paused'
    when 'blocked' then 'the job is blocked: ' || job.reason end;

-- Ends a blocked job whose cool-down is over, and passes its unflown work to a child if one may still fly.
create function artex.retry_blocked(job artex.job) returns void language plpgsql as $$
declare
    child artex.job := job;
begin
    child.state := 'preparing';
    child.starts_at := now();
    if job.kind = 'immediate' or job.kind = 'timed' and job.started_at is not null then
        child.launch_by := now() + artex.duration('jobs.launch_within');
    end if;
    if child.launch_by <= now() then
        perform artex.stop_job(job.id, 'failed', format('Expired while blocked: %s.', job.reason));
    elsif artex.attempts_used(job) >= artex.setting('jobs.max_attempts') then
        perform artex.stop_job(job.id, 'failed', format('Blocked on the last of its attempts: %s.', job.reason));
    else
        child := artex.add_child(child);
        perform artex.stop_job(job.id, 'failed', format('Blocked: %s. Job %s tries again.', job.reason, child.id));
    end if;
end $$;

-- Moves every job that is due. One that is locked waits for the next call.
create function artex.schedule() returns void language plpgsql as $$
declare
    release_within constant interval := artex.duration('jobs.release_within');
    prepare_ahead constant interval := artex.duration('jobs.prepare_ahead');
    -- Copying is the slow part, and must not hold up releases.
    copy_until timestamptz;
    job artex.job;
begin
    for job in
        select * from artex.job j
        where finished_at is null and started_at is null and state not in ('failed', 'cancelled')
            and (launch_by < now() or kind = 'timed' and parent_id is null and starts_at + release_within < now()
                and state in ('created', 'preparing'))
        order by id for no key update skip locked
    loop
        perform artex.stop_job(job.id, 'failed', case
            when job.kind = 'timed' and job.parent_id is null and job.state in ('created', 'preparing')
                then 'Expired: no station released it on time.'
            else format('Expired: %s.', coalesce(artex.why_job_waits(job), artex.why_no_aircraft(job.id, false), 'no aircraft launched in time'))
            end);
    end loop;

    copy_until := clock_timestamp() + interval '200 ms';
    for job in
        select * from artex.job where finished_at is null and state = 'created' and starts_at < now() + prepare_ahead
        order by starts_at, id for no key update skip locked
    loop
        exit when clock_timestamp() > copy_until and job.starts_at > now();
        perform artex.copy_tasks(job);
        update artex.job j set state = 'preparing' where id = job.id;
    end loop;

    for job in
        select * from artex.job j
        where finished_at is null and state = 'preparing' and starts_at <= now() and artex.unmet_condition(j) is null
        order by id for no key update skip locked
    loop
        update artex.job j set state = 'ready' where id = job.id;
        perform artex.reoffer(job.id);
    end loop;

    for job in
        select * from artex.job j
        where finished_at is null and state = 'blocked' and retry_at <= now()
            and not exists (select from artex.attempt a where a.job_id = j.id and a.ended_at is null)
        order by id for no key update skip locked
    loop
        perform artex.retry_blocked(job);
    end loop;
end $$;
