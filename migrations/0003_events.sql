-- The event log and alerts. Triggers write the log, so no change of state can miss it or skip its check.

create table artex.event (
    entry bigint generated always as identity,
    at timestamptz not null default clock_timestamp(),
    id bigint,
    job_id bigint,
    task_id bigint,
    alert_id bigint,
    kind text not null,
    worker_id text,
    previous text,
    state text not null,
    detail text
) with (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 10000, vacuum_index_cleanup = on);
comment on column artex.event.entry is 'The order of writing. A lower entry can commit later, so it is no cursor.';
comment on column artex.event.id is 'Given without gaps once the event has committed; null until then.';
create index event_unnumbered on artex.event (entry) where id is null;
create unique index event_id on artex.event (id) where id is not null;

-- Numbers the events that have committed, and returns the last id.
create function artex.number_events() returns bigint language plpgsql as $$
declare
    last bigint;
begin
    if exists (select from artex.event where id is null) then
        perform pg_advisory_xact_lock(hashtextextended('artex events', 0));
        last := (select coalesce(max(id), 0) from artex.event);
        update artex.event e set id = last + fresh.place
        from (select ctid, row_number() over (order by entry) as place from artex.event where id is null order by entry limit 50000) fresh
        where e.ctid = fresh.ctid;
    end if;
    return (select coalesce(max(id), 0) from artex.event);
end $$;

create table artex.alert (
    id bigint generated always as identity primary key,
    at timestamptz not null default now(),
    kind text not null,
    message text not null,
    live boolean not null,
    job_id bigint,
    task_id bigint,
    worker_id text,
    lat float8,
    lon float8,
    key text unique,
    acknowledged_at timestamptz
);
comment on column artex.alert.key is 'Keeps one occurrence from being raised twice.';
create index alert_open on artex.alert (id) where acknowledged_at is null;

create function artex.log_alert() returns trigger language plpgsql as $$
begin
    insert into artex.event (kind, alert_id, job_id, task_id, worker_id, previous, state, detail)
    values ('alert', new.id, new.job_id, new.task_id, new.worker_id, case when tg_op = 'UPDATE' then 'raised' end,
        case when tg_op = 'UPDATE' then 'acknowledged' else 'raised' end, new.message);
    return null;
end $$;
create trigger log_alert after insert or update of acknowledged_at on artex.alert
    for each row execute function artex.log_alert();

create function artex.log_task() returns trigger language plpgsql as $$
begin
    if new.status = old.status then
        return null;
    elsif (case coalesce(old.status, 'new')
        when 'new' then new.status = 'pending'
        when 'pending' then new.status in ('assigned', 'cancelled')
        when 'assigned' then new.status in ('completed', 'pending', 'failed', 'timeout', 'cancelled')
        end) is not true then
        raise exception 'task % cannot go from % to %', new.id, old.status, new.status;
    end if;
    insert into artex.event (kind, job_id, task_id, worker_id, previous, state, detail)
    values ('task', new.job_id, new.id, coalesce(new.assigned_to, old.assigned_to), old.status, new.status,
        case when new.status <> 'assigned' then new.error_msg end);
    return null;
end $$;
create trigger log_task after insert or update of status on artex.task_queue
    for each row execute function artex.log_task();

create function artex.log_job() returns trigger language plpgsql as $$
begin
    if new.state = old.state then
        return null;
    elsif (case coalesce(old.state, 'new')
        when 'new' then new.state in ('created', 'preparing', 'ready')
        when 'created' then new.state in ('preparing', 'paused', 'failed', 'cancelled')
        when 'preparing' then new.state in ('ready', 'paused', 'completed', 'failed', 'cancelled')
        when 'ready' then new.state in ('in_progress', 'paused', 'blocked', 'completed', 'failed', 'cancelled')
        when 'in_progress' then new.state in ('paused', 'blocked', 'completed', 'failed', 'cancelled')
        when 'paused' then new.state in (old.paused_from, 'completed', 'failed', 'cancelled')
        when 'blocked' then new.state in ('ready', 'in_progress', 'paused', 'completed', 'failed', 'cancelled')
        end) is not true then
        raise exception 'job % cannot go from % to %', new.id, old.state, new.state;
    end if;
    insert into artex.event (kind, job_id, previous, state, detail) values ('job', new.id, old.state, new.state, new.reason);
    if new.state in ('blocked', 'failed') then
        insert into artex.alert (kind, message, live, job_id)
        values ('job_' || new.state, format('Job %s (%s) %s. %s', new.id, new.name,
            case new.state when 'blocked' then 'is blocked' else 'failed' end, new.reason), new.live, new.id);
    end if;
    return null;
end $$;
create trigger log_job after insert or update of state on artex.job
    for each row execute function artex.log_job();
