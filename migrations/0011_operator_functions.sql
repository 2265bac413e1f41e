-- What operators do to workers and tasks. An exception raised here is a refusal in plain words.

-- Takes an operator's word that a worker's aircraft is on the ground, and frees its task and airspace.
create function artex.release_worker(p_worker text) returns void language plpgsql as $$
declare
    known boolean;
    released artex.attempt;
begin
    if exists (
        select from artex.worker_status
        where worker_id = p_worker and last_heartbeat + artex.lease() > clock_timestamp()
            and phase = 'flying' and not (telemetry ->> 'link_lost')::boolean
    ) then
        raise exception '% is reporting from the air; order it to return or land', p_worker;
    end if;
    delete from artex.worker_status where worker_id = p_worker;
    known := found;
    released := artex.lock_attempt((select id from artex.attempt where worker_id = p_worker and ended_at is null));
    if released.id is null and not known then
        raise exception 'there is no worker %', p_worker;
    elsif released.id is not null and released.ended_at is null then
        perform artex.end_attempt(released, 'timeout', false, format('An operator confirmed that %s is down.', p_worker));
    end if;
    update artex.attempt set airborne_until = now()
    where worker_id = p_worker and launched_at is not null and reported_at is null;
end $$;

-- Removes a rehearsal's own simulators once they have stopped, with whatever they left unflown.
create function artex.dismiss_crew(p_job bigint, p_state text, p_reason text) returns void language plpgsql as $$
declare
    job artex.job;
    flying artex.attempt;
begin
    delete from artex.worker_status where crew = p_job;
    select * into job from artex.job where id = p_job and own_simulators for no key update;
    if not found then
        return;
    elsif job.state = any (artex.unfinished_states()) then
        perform artex.stop_job(p_job, p_state, p_reason);
    end if;
    for flying in select * from artex.attempt where job_id = p_job and ended_at is null for no key update loop
        perform artex.end_attempt(flying, 'cancelled', true, null);
    end loop;
    update artex.attempt set reported_at = now() where job_id = p_job and launched_at is not null and reported_at is null;
end $$;

-- Lets a held remainder fly, on an operator's decision.
create function artex.release_task(p_task bigint) returns void language plpgsql as $$
declare
    its_job constant bigint := (select job_id from artex.task_queue where id = p_task);
begin
    perform from artex.job where id = its_job for no key update;
    update artex.task_queue set held = false where id = p_task and held and status = 'pending';
    if not found then
        raise exception 'task % is not waiting for a decision', p_task;
    end if;
    perform artex.reoffer(its_job);
end $$;

-- Clears one live take-off (flight rule 6), for long enough to read the mission back over a slow radio.
create function artex.clear_take_off(p_worker text) returns void language plpgsql as $$
begin
    update artex.attempt a set cleared_until = clock_timestamp() + interval '2 minutes'
    from artex.worker_status w
    where a.worker_id = p_worker and a.ended_at is null and a.launched_at is null and a.lease_until > clock_timestamp()
        and w.worker_id = p_worker and w.phase = 'awaiting_clearance';
    if not found then
        raise exception '% is not waiting for a take-off clearance', p_worker;
    end if;
    update artex.worker_setting set grounded = false where worker_id = p_worker;
end $$;

-- Makes one worker, or all, wait for a person's clearance, whatever they had before.
create function artex.ground(p_worker text) returns void language sql
begin atomic
    update artex.worker_setting set grounded = true where worker_id = coalesce(p_worker, worker_id);
    update artex.attempt set cleared_until = null
    where worker_id = coalesce(p_worker, worker_id) and ended_at is null and launched_at is null;
end;

-- Leaves an order for one flying worker, or all, and returns their ids. It expires rather than run late.
-- The workers `p_told` have had it already, without the board.
create function artex.send_order(p_worker text, p_kind text, p_told text[]) returns setof text language sql
begin atomic
    -- Whoever says hold, return or land does not want a take-off either.
    select artex.ground(p_worker) where p_kind <> 'resume';
    update artex.attempt
    set order_number = order_number + 1, order_kind = p_kind, order_until = clock_timestamp() + interval '5 seconds'
    where worker_id = coalesce(p_worker, worker_id) and launched_at is not null and reported_at is null
        and lease_until > clock_timestamp() and worker_id <> all (p_told)
    returning worker_id;
end;

-- Sets capabilities of a worker, over whatever it says itself. A null takes one back.
create function artex.update_worker(p_worker text, p_capabilities jsonb) returns void language plpgsql as $$
declare
    given record;
begin
    if not exists (select from artex.worker_status where worker_id = p_worker union all select from artex.worker_setting where worker_id = p_worker) then
        raise exception 'there is no worker %', p_worker;
    end if;
    for given in select key, jsonb_typeof(value) as kind from jsonb_each(p_capabilities) loop
        if given.key !~ '^[^[:upper:][:space:]]{1,64}$' then
            raise exception 'a capability''s name is 1 to 64 characters, in lower case and without spaces';
        elsif given.key in ('cpu_cores', 'full_battery_s') and given.kind not in ('number', 'null') then
            raise exception '% must be a number', given.key;
        elsif given.kind not in ('boolean', 'number', 'null') then
            raise exception '% must be true, false or a number', given.key;
        end if;
    end loop;
    insert into artex.worker_setting as o values (p_worker, jsonb_strip_nulls(p_capabilities))
    on conflict (worker_id) do update
    set capabilities = jsonb_strip_nulls(o.capabilities || p_capabilities), grounded = o.grounded and not p_capabilities ? 'unattended_launch';
    update artex.worker_status set capabilities = jsonb_strip_nulls(capabilities || p_capabilities) where worker_id = p_worker;
    notify artex_work;
end $$;
