-- What stations and operators do to the board. An exception raised here is a refusal in plain words.

-- Withdraws all of a job that has not launched. Aircraft in the air finish their sorties.
create function artex.stop_job(p_job bigint, p_state text, p_reason text) returns void language plpgsql as $$
begin
    update artex.job set state = p_state, reason = p_reason where id = p_job and state in ('ready', 'in_progress');
    if not found then
        raise exception 'job % does not exist or has already ended', p_job;
    end if;
    -- Tasks first: this waits for claims under way, whose attempts the next statement then sees.
    update artex.task_queue set status = 'cancelled', held = false where job_id = p_job and status = 'pending';
    perform artex.end_attempt(artex.lock_attempt(a.id), null, true, null)
    from artex.attempt a join artex.task_queue t on t.id = a.task_id
    where t.job_id = p_job and a.ended_at is null and a.launched_at is null;
    perform artex.finish_job_if_done(p_job);
end $$;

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
begin
    delete from artex.worker_status where crew = p_job;
    select * into job from artex.job where id = p_job and own_simulators for no key update;
    if not found then
        return;
    elsif job.state in ('ready', 'in_progress') then
        perform artex.stop_job(p_job, p_state, p_reason);
    end if;
    perform artex.end_attempt(artex.lock_attempt(a.id), 'cancelled', true, null)
    from artex.attempt a join artex.task_queue t on t.id = a.task_id
    where t.job_id = p_job and a.ended_at is null;
end $$;

-- Lets a held remainder fly, on an operator's decision.
create function artex.release_task(p_task bigint) returns void language plpgsql as $$
begin
    update artex.task_queue set held = false where id = p_task and held and status = 'pending';
    if not found then
        raise exception 'task % is not waiting for a decision', p_task;
    end if;
    notify artex_work;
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
end $$;

-- Leaves an order for one flying worker, or all, and returns their ids. It expires rather than run late.
create function artex.send_order(p_worker text, p_kind text) returns setof text language sql
begin atomic
    -- Whoever says hold, return or land does not want a take-off either.
    update artex.attempt set cleared_until = null
    where p_kind <> 'resume' and worker_id = coalesce(p_worker, worker_id) and ended_at is null and launched_at is null;
    update artex.attempt
    set order_number = order_number + 1, order_kind = p_kind, order_until = clock_timestamp() + interval '5 seconds'
    where worker_id = coalesce(p_worker, worker_id) and launched_at is not null and reported_at is null
        and lease_until > clock_timestamp()
    returning worker_id;
end;

-- Whether an open attempt's time is up: its lease before launch, its latest landing after.
create function artex.has_lapsed(a artex.attempt) returns boolean language sql volatile
return a.ended_at is null and coalesce(a.airborne_until, a.lease_until) < clock_timestamp();

-- Takes tasks back from silent workers (flight rule 3). Any number of stations may call it.
create function artex.upkeep() returns void language plpgsql as $$
declare
    crew_patience constant interval := '1 minute';
    lapsed artex.attempt;
begin
    if not pg_try_advisory_xact_lock(hashtextextended('artex upkeep', 0)) then
        return;
    end if;
    for lapsed in select * from artex.attempt a where a.ended_at is null and artex.has_lapsed(a) loop
        lapsed := artex.lock_attempt(lapsed.id);
        if artex.has_lapsed(lapsed) then
            perform artex.end_attempt(lapsed, 'timeout', false, format('%s fell silent.', lapsed.worker_id));
        end if;
    end loop;

    -- A rehearsal's own simulators die with their station, and nobody else can fly its tasks.
    perform artex.dismiss_crew(j.id, 'cancelled', 'Its simulators stopped.')
    from artex.job j
    where j.finished_at is null and j.own_simulators
        and coalesce((select max(w.last_heartbeat) from artex.worker_status w where w.crew = j.id), j.created_at)
            < now() - crew_patience;
    -- A last heartbeat can arrive just after its crew was dismissed.
    delete from artex.worker_status w using artex.job j where j.id = w.crew and j.finished_at is not null;
end $$;

revoke all on all functions in schema artex from public;
