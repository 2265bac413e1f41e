-- Who may call what, and how it is planned.

create function artex.schema_version() returns bigint language plpgsql stable as $$
begin
    return (select max(version) from artex.migration);
end $$;

do $$
declare
    for_workers constant text[] := array[
        'schema_version', 'heartbeat', 'claim', 'traffic', 'standing', 'ground', 'launch', 'next_chunk', 'fly_on', 'alarm', 'report',
        'report_and_claim', 'leave'];
    for_stations constant text[] := array['post', 'schedule', 'recover', 'number_events', 'stop_job', 'pause_job', 'resume_job'];
    name text;
begin
    -- These run with their owner's rights, so a worker's role needs none on tables.
    foreach name in array for_workers loop
        execute format('alter function artex.%I security definer set search_path = %L', name, '');
    end loop;
    -- A queue goes from empty to full faster than its statistics, so plans must not depend on them.
    foreach name in array for_workers || for_stations loop
        execute format(
            'alter function artex.%I set plan_cache_mode = force_generic_plan set enable_seqscan = off '
            'set enable_bitmapscan = off set jit = off', name);
    end loop;
end $$;

revoke all on all functions in schema artex from public;
