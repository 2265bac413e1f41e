-- How attempts, tasks and jobs end. Workers and operators reach this through the next two files.
--
-- Whatever ends an attempt locks the job's row first, then the attempt, then tasks. That one order
-- rules out deadlocks, and lets exactly one transaction see a job's last task finish.

create function artex.distance_m(lat_a float8, lon_a float8, lat_b float8, lon_b float8) returns float8
language sql immutable
return 12742000 * asin(least(1, sqrt(
    sind((lat_b - lat_a) / 2) ^ 2 + cosd(lat_a) * cosd(lat_b) * sind((lon_b - lon_a) / 2) ^ 2)));

create function artex.lock_attempt(p_attempt bigint) returns artex.attempt language plpgsql as $$
declare
    locked artex.attempt;
begin
    perform from artex.job
    where id = (select t.job_id from artex.attempt a join artex.task_queue t on t.id = a.task_id where a.id = p_attempt)
    for no key update;
    select * into locked from artex.attempt where id = p_attempt for no key update;
    return locked;
end $$;

-- How far along a planned task's route any aircraft has come.
create function artex.flown_m(p_root bigint) returns float8 language sql stable
return (
    select coalesce(max(a.flown_m), 0) from artex.task_queue t join artex.attempt a on a.task_id = t.id
    where t.root = p_root);

create function artex.finish_job_if_done(p_job bigint) returns void language plpgsql as $$
declare
    unflown bigint;
begin
    if exists (select from artex.task_queue where job_id = p_job and status in ('pending', 'assigned')) then
        return;
    end if;
    select min(id) into unflown from artex.task_queue
    where job_id = p_job and id = root and artex.flown_m(root) < to_m;
    update artex.job
    set finished_at = now(),
        state = case when state in ('cancelled', 'failed') then state when unflown is null then 'completed' else 'failed' end,
        reason = coalesce(reason, (
            select format('Task %s: %s', id, error_msg) from artex.task_queue where root = unflown order by id desc limit 1))
    where id = p_job and finished_at is null;
end $$;

-- Gives up the tasks that wait, at any depth, for work that will now never be flown.
create function artex.cancel_dependants(p_root bigint) returns void language sql
begin atomic
    with recursive waiting (id) as (
        select task_id from artex.task_dependency where depends_on = p_root
        union
        select d.task_id from artex.task_dependency d join waiting w on d.depends_on = w.id)
    update artex.task_queue
    set status = 'cancelled', error_msg = format('It waited for task %s, which failed.', p_root)
    where root in (select id from waiting) and status = 'pending';
end;

-- Puts what is unflown of a task back on the board, as a new task with the same payload.
create function artex.offer_remainder(parent artex.task_queue, p_held boolean) returns void language plpgsql as $$
declare
    most_fruitless_launches constant integer := 3;
    remainder artex.task_queue := parent;
begin
    remainder.from_m := artex.flown_m(parent.root);
    if remainder.from_m >= parent.to_m
        or (select state in ('cancelled', 'failed') from artex.job where id = parent.job_id) then
        return;
    end if;
    remainder.fruitless_launches := case when remainder.from_m > parent.from_m then 0 else parent.fruitless_launches + 1 end;
    if remainder.fruitless_launches >= most_fruitless_launches then
        perform artex.cancel_dependants(parent.root);
        return;
    end if;
    remainder.id := nextval(pg_get_serial_sequence('artex.task_queue', 'id'));
    remainder.remainder_of := parent.id;
    remainder.status := 'pending';
    remainder.held := p_held;
    remainder.created_at := now();
    remainder.assigned_to := null;
    remainder.attempt := null;
    remainder.error_msg := null;
    insert into artex.task_queue select remainder.*;
end $$;

-- Ends a locked, open attempt. `p_shortfall` is the task's status if it launched and did not
-- complete. `p_certain` says that no more was flown than the attempt records.
create function artex.end_attempt(ending artex.attempt, p_shortfall text, p_certain boolean, p_reason text)
returns void language plpgsql as $$
declare
    task artex.task_queue;
begin
    update artex.attempt set ended_at = now() where id = ending.id;
    if ending.launched_at is null then
        update artex.task_queue t
        set status = case when j.state in ('cancelled', 'failed') then 'cancelled' else 'pending' end,
            assigned_to = null, attempt = null, error_msg = p_reason
        from artex.job j
        where t.id = ending.task_id and j.id = t.job_id
        returning t.* into task;
    else
        update artex.task_queue
        set status = case when ending.reported_at is not null and ending.flown_m >= to_m
                then 'completed' else p_shortfall end,
            error_msg = p_reason
        where id = ending.task_id
        returning * into task;
        perform artex.offer_remainder(task, not (task.repeatable or p_certain));
    end if;
    notify artex_work;
    perform artex.finish_job_if_done(task.job_id);
end $$;

-- Counts a journal that came after its attempt had ended. The attempt's own task keeps its status
-- and holder; a remainder that has not launched is withdrawn, and what is still unflown offered anew.
create function artex.reconcile(late artex.attempt, p_certain boolean) returns void language plpgsql as $$
declare
    remainder artex.task_queue;
    still_held boolean;
begin
    select * into remainder from artex.task_queue
    where root = (select root from artex.task_queue where id = late.task_id) and status in ('pending', 'assigned')
    for no key update;
    if not found or exists (select from artex.attempt where id = remainder.attempt and launched_at is not null) then
        return;
    end if;
    -- A journal settles only the doubt about its own flight.
    still_held := remainder.held and not (p_certain and late.id = (
        select max(a.id) from artex.attempt a join artex.task_queue t on t.id = a.task_id
        where t.root = remainder.root and a.launched_at is not null));
    if late.flown_m > remainder.from_m then
        update artex.attempt set ended_at = now() where id = remainder.attempt;
        update artex.task_queue
        set status = 'cancelled', assigned_to = null, attempt = null, held = false,
            error_msg = format('Withdrawn: the journal of %s shows more work flown.', late.worker_id)
        where id = remainder.id;
        perform artex.offer_remainder(remainder, still_held);
    else
        update artex.task_queue set held = still_held where id = remainder.id;
    end if;
    notify artex_work;
    perform artex.finish_job_if_done(remainder.job_id);
end $$;
