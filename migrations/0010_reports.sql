-- A worker's last word on an attempt: its aircraft is down, or never left. Saying it twice is harmless.

-- The usual end of a task, without the job's lock: it is flown whole, nothing waits for it, and its
-- job has more to do. Otherwise this changes nothing and returns false.
create function artex.complete(p_worker text, p_attempt bigint, p_flown_m float8, p_certain boolean, p_reason text, p_track jsonb)
returns boolean language plpgsql as $$
declare
    task bigint;
    stored integer;
begin
    update artex.attempt a
    set ended_at = now(), reported_at = now(), flown_m = greatest(flown_m, p_flown_m), certain = p_certain
    -- Written so that only the primary key can serve it.
    where id = p_attempt and worker_id || '' = p_worker and (ended_at is null and launched_at is not null) is true
        and p_flown_m >= to_m and not awaited
        -- From the far end, since the near one is strewn with the entries of claimed tasks.
        and (select t.id from artex.task_queue t where t.job_id = a.job_id and t.status = 'pending' order by t.id desc limit 1) is not null
    returning task_id, track_points into task, stored;
    if not found then
        return false;
    end if;
    -- Only now that the attempt is locked, or a heartbeat could be storing the same points.
    if jsonb_array_length(p_track) > stored then
        update artex.attempt set track_points = artex.store_track(id, stored, 0, p_track) where id = p_attempt;
    end if;
    update artex.task_queue set status = 'completed', error_msg = p_reason where id = task;
    return true;
end $$;

create function artex.report(
    p_worker text, p_attempt bigint, p_flown_m float8, p_certain boolean, p_reason text, p_track jsonb
) returns void language plpgsql as $$
declare
    reported artex.attempt := artex.lock_attempt(p_attempt);
begin
    if reported.worker_id is distinct from p_worker or reported.reported_at is not null then
        return;
    end if;
    update artex.attempt
    set reported_at = now(), certain = p_certain,
        flown_m = case when launched_at is null then flown_m else greatest(flown_m, p_flown_m) end,
        track_points = artex.store_track(id, track_points, 0, p_track)
    where id = p_attempt
    returning * into reported;
    -- Whatever cut its flight short, a person should look before it flies again.
    if reported.launched_at is not null and reported.flown_m < reported.to_m then
        update artex.worker_setting set grounded = true where worker_id = p_worker;
    end if;
    if reported.ended_at is null then
        perform artex.end_attempt(reported, 'failed', p_certain, p_reason);
    elsif reported.launched_at is not null then
        perform artex.reconcile(reported);
    end if;
    -- Its airspace is free.
    notify artex_work;
end $$;

-- A report and the next claim, in one round trip and one commit.
create function artex.report_and_claim(
    p_worker text, p_session text, p_live boolean, p_lat float8, p_lon float8,
    p_battery_percent float8, p_full_battery_s float8, p_declined bigint[],
    p_attempt bigint, p_flown_m float8, p_certain boolean, p_reason text, p_track jsonb
) returns setof artex.claimed language plpgsql as $$
declare
    claimed artex.claimed;
begin
    if not artex.complete(p_worker, p_attempt, p_flown_m, p_certain, p_reason, p_track) then
        perform artex.report(p_worker, p_attempt, p_flown_m, p_certain, p_reason, p_track);
        -- If this is a repeat, the worker holds a task that it never heard of. Its next claim gives that back.
        if exists (select from artex.attempt where worker_id = p_worker and ended_at is null) then
            return;
        end if;
    end if;
    claimed := artex.take(p_worker, p_session, p_live, p_lat, p_lon, p_battery_percent, p_full_battery_s, p_declined);
    if claimed.attempt is not null then
        return next claimed;
    else
        -- Notifying commits run one at a time, so a busy board leaves those who wait for airspace to poll.
        notify artex_work;
    end if;
end $$;
