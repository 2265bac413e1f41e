-- How attempts, tasks and jobs end.
--
-- Locks are taken in one order: job, attempt, tasks. That rules out deadlocks, and lets exactly one
-- transaction see a job's last task finish. Only `artex.complete` leaves the job out.

create function artex.lock_attempt(p_attempt bigint) returns artex.attempt language plpgsql as $$
declare
    locked artex.attempt;
begin
    perform from artex.job where id = (select job_id from artex.attempt where id = p_attempt) for no key update;
    select * into locked from artex.attempt where id = p_attempt for no key update;
    return locked;
end $$;

-- How far along a planned task's route any aircraft has come.
create function artex.flown_m(p_root bigint) returns float8 language plpgsql stable as $$
begin
    return (select coalesce(max(flown_m), 0) from artex.attempt where root = p_root);
end $$;

-- Each planned task of a job beside the unfinished tasks that it waits for.
create view artex.task_wait as
select awaited.job_id, d.task_id as root, awaited.id as awaited
from artex.task_dependency d
join artex.task_queue awaited on awaited.root = d.depends_on and awaited.status in ('pending', 'assigned');

-- Decides which pending tasks of a locked job may be claimed: those of `p_roots`, or all.
create function artex.reoffer(p_job bigint, p_roots bigint[] default null) returns void language plpgsql as $$
declare
    is_open constant boolean := (select state in ('ready', 'in_progress') from artex.job where id = p_job);
begin
    update artex.task_queue t set offered_at = case when offered_at is null then clock_timestamp() end
    where t.job_id = p_job and t.status = 'pending' and (p_roots is null or t.root = any (p_roots))
        and (t.offered_at is not null) <> (is_open and not t.held
            and not exists (select from artex.task_wait w where w.job_id = p_job and w.root = t.root offset 0));
    if found and is_open then
        notify artex_work;
    end if;
end $$;

create function artex.has_open_tasks(p_job bigint) returns boolean language plpgsql stable as $$
begin
    return exists (select from artex.task_queue where job_id = p_job and status = 'pending')
        or exists (select from artex.attempt where job_id = p_job and ended_at is null)
        or exists (
            select from artex.route r join artex.job j on j.id = r.job_id
            where r.job_id = p_job and r.planned < r.appended and not r.is_broken and j.state not in ('cancelled', 'failed'));
end $$;

create function artex.finish_job_if_done(p_job bigint) returns void language plpgsql as $$
declare
    unflown artex.task_queue;
begin
    if artex.has_open_tasks(p_job) then
        return;
    end if;
    select * into unflown from artex.task_queue
    where job_id = p_job and status <> 'completed' and artex.flown_m(root) < to_m order by root, id desc limit 1;
    update artex.job
    set finished_at = now(),
        state = case when state in ('cancelled', 'failed') then state when unflown.id is null then 'completed' else 'failed' end,
        reason = case when state in ('cancelled', 'failed') then reason
            when unflown.id is not null then format('Task %s: %s', unflown.id, unflown.error_msg) end
    where id = p_job and finished_at is null;
end $$;

-- Gives up the tasks that wait, at any depth, for work that will now never be flown.
create function artex.cancel_dependants(p_job bigint, p_root bigint) returns void language sql
begin atomic
    update artex.route set is_broken = true where job_id = p_job;
    with recursive waiting (id) as (
        select task_id from artex.task_dependency where depends_on = p_root
        union
        select d.task_id from artex.task_dependency d join waiting w on d.depends_on = w.id)
    update artex.task_queue
    set status = 'cancelled', offered_at = null, error_msg = format('It waited for task %s, which failed.', p_root)
    where job_id = p_job and root in (select id from waiting) and status = 'pending';
end;

-- Adds a task as a new one that nobody has held, not yet offered. Returns its id.
create function artex.add_task(task artex.task_queue) returns bigint language plpgsql as $$
begin
    task.id := nextval('artex.task_queue_id_seq');
    task.root := coalesce(task.root, task.id);
    task.status := 'pending';
    task.created_at := now();
    task.offered_at := null;
    task.assigned_to := null;
    task.attempt := null;
    task.error_msg := null;
    insert into artex.task_queue select task.*;
    return task.id;
end $$;

-- Puts what is unflown of a task back on the board, as a new task with the same payload.
create function artex.add_remainder(parent artex.task_queue, p_held boolean) returns void language plpgsql as $$
declare
    remainder artex.task_queue := parent;
begin
    remainder.from_m := artex.flown_m(parent.root);
    if remainder.from_m >= parent.to_m
        or (select state in ('cancelled', 'failed') from artex.job where id = parent.job_id) then
        return;
    end if;
    remainder.fruitless_launches := case when remainder.from_m > parent.from_m then 0 else parent.fruitless_launches + 1 end;
    if remainder.fruitless_launches >= artex.setting('tasks.max_attempts') then
        perform artex.cancel_dependants(parent.job_id, parent.root);
        return;
    end if;
    remainder.remainder_of := parent.id;
    remainder.held := p_held;
    perform artex.add_task(remainder);
end $$;

-- After a task has changed: offers what is left of it or waited for it, and ends its job if that is done.
create function artex.move_on(task artex.task_queue) returns void language plpgsql as $$
begin
    if task.awaited or task.status <> 'completed' then
        perform artex.reoffer(task.job_id, task.root || array(select task_id from artex.task_dependency where depends_on = task.root));
    end if;
    perform artex.finish_job_if_done(task.job_id);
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
        perform artex.add_remainder(task, not (task.repeatable or p_certain));
    end if;
    perform artex.move_on(task);
end $$;

-- Whether more of a planned task may have been flown than the board knows.
create function artex.in_doubt(p_root bigint) returns boolean language sql stable
return coalesce((select not certain from artex.attempt where root = p_root and launched_at is not null order by id desc limit 1), false);

-- Counts a journal that came after its attempt had ended. The attempt's own task keeps its status
-- and holder; a remainder that has not launched, in its job or a retry, is withdrawn, and what is
-- still unflown offered anew.
create function artex.reconcile(late artex.attempt) returns void language plpgsql as $$
declare
    kin constant bigint := (select family from artex.job where id = late.job_id);
    remainder artex.task_queue;
    still_held boolean;
begin
    perform from artex.job where family = kin and parent_id is not null and id > late.job_id order by id for no key update;
    select * into remainder from artex.task_queue
    where job_id = coalesce((select max(id) from artex.job where family = kin and parent_id is not null), kin)
        and root = late.root and status in ('pending', 'assigned');
    perform from artex.attempt where id = remainder.attempt for no key update;
    select * into remainder from artex.task_queue where id = remainder.id and status in ('pending', 'assigned') for no key update;
    if not found or exists (select from artex.attempt where id = remainder.attempt and launched_at is not null) then
        return;
    end if;
    still_held := remainder.held and artex.in_doubt(late.root);
    if late.flown_m > remainder.from_m then
        update artex.attempt set ended_at = now() where id = remainder.attempt;
        update artex.task_queue
        set status = 'cancelled', assigned_to = null, attempt = null, held = false, offered_at = null,
            error_msg = format('Withdrawn: the journal of %s shows more work flown.', late.worker_id)
        where id = remainder.id;
        perform artex.add_remainder(remainder, still_held);
    else
        update artex.task_queue set held = still_held where id = remainder.id;
    end if;
    perform artex.move_on(remainder);
end $$;
