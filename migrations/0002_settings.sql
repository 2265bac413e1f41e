-- Settings. Changed ones are in `planner_state.config`, and each is read where it is used, so none needs a restart.

create table artex.setting_definition (
    key text primary key,
    kind text not null check (kind in ('duration', 'count', 'number')),
    default_value text not null,
    least text not null,
    most text not null,
    about text not null
);
insert into artex.setting_definition values
    ('planner.replan_interval', 'duration', '30s', '1s', '1h', 'How soon a worker plans again for a task that it declined.'),
    ('planner.chunk_size', 'count', '50', '2', '10000', 'Waypoints in each chunk of a route in dc mode.'),
    ('planner.max_concurrent_tasks', 'count', '8', '1', '256', 'Submissions that one station plans at once.'),
    ('planner.geo_precision', 'number', '1e-7', '1e-9', '1e-5', 'Degrees to which flown tracks are rounded.'),
    ('jobs.prepare_ahead', 'duration', '24h', '1m', '30d', 'How long before its start a job is prepared.'),
    ('jobs.release_within', 'duration', '30s', '1s', '1h', 'A timed job not released this soon after its time expires.'),
    ('jobs.launch_within', 'duration', '15m', '1s', '24h', 'A timed job with no launch this soon after its time expires.'),
    ('jobs.cool_down', 'duration', '10m', '1s', '24h', 'How long a blocked job waits before it is retried.'),
    ('jobs.max_attempts', 'count', '5', '1', '100', 'Runs of one job, retries included.'),
    ('tasks.max_attempts', 'count', '3', '1', '100', 'Launches in a row that fly none of a task before it is given up.'),
    ('weather.max_age', 'duration', '10m', '1s', '3h', 'A wind reading older than this is stale.'),
    ('weather.range_m', 'number', '10000', '1', '200000', 'How far from a pad a wind reading counts.'),
    ('upkeep.rehearsal_patience', 'duration', '1m', '10s', '24h', 'A rehearsal whose own simulators are silent this long is cancelled.'),
    ('upkeep.stuck_after', 'duration', '150s', '1s', '1h', 'A transaction of ARTEX''s own that is open this long is ended.'),
    ('history.keep_events', 'duration', '30d', '1s', '36500d', 'How long events and acknowledged alerts are kept.'),
    ('history.keep_full_tracks', 'duration', '30d', '1s', '36500d', 'After this a flown track keeps only its corners.'),
    ('history.keep_jobs', 'duration', '3650d', '1s', '36500d', 'After this a finished job is removed, with its tasks and tracks.');

-- A value as a number; a duration's in seconds.
create function artex.setting_number(p_kind text, p_value text) returns float8 language sql stable
return case p_kind
    when 'duration' then extract(epoch from p_value::interval)::float8
    when 'count' then p_value::integer
    else p_value::float8 end;

create view artex.setting as
select d.*, coalesce(s.config ->> d.key, d.default_value) as value,
       artex.setting_number(d.kind, coalesce(s.config ->> d.key, d.default_value)) as number
from artex.setting_definition d, artex.planner_state s;

create function artex.setting(p_key text) returns float8 language plpgsql stable as $$
begin
    return (select number from artex.setting where key = p_key);
end $$;

create function artex.duration(p_key text) returns interval language sql stable
return make_interval(secs => artex.setting(p_key));

-- A trigger, so that an edit in psql is checked too.
create function artex.check_settings() returns trigger language plpgsql as $$
declare
    given record;
    valid boolean;
begin
    for given in select c.key as name, c.value, d.* from jsonb_each_text(new.config) c left join artex.setting_definition d using (key) loop
        if given.kind is null then
            raise exception 'there is no setting %', given.name;
        end if;
        begin
            valid := artex.setting_number(given.kind, given.value)
                between artex.setting_number(given.kind, given.least) and artex.setting_number(given.kind, given.most);
        exception when data_exception then
            valid := false;
        end;
        if valid is not true then
            raise exception '% must be a % from % to %', given.name, given.kind, given.least, given.most;
        end if;
    end loop;
    return new;
end $$;
create trigger check_settings before update of config on artex.planner_state
    for each row execute function artex.check_settings();
