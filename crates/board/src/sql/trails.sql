-- The track points of the jobs $1 in mission time, without the first $3[i] of each attempt $2[i].
select to_jsonb(listed) from (
    select a.id as attempt, a.task_id, t.job_id, a.worker_id, coalesce(known.points, 0) as first,
        a.took_off_at is not null as continues,
        array(
            select jsonb_build_object('lat', p.lat, 'lon', p.lon, 'msl_m', p.msl_m, 'work', p.work,
                'time_s', p.time_s + extract(epoch from coalesce(a.took_off_at, a.launched_at) - j.started_at)::float8 * a.speedup)
            from artex.track_point p
            where p.attempt = a.id and p.number >= coalesce(known.points, 0)
            order by p.number) as points
    from artex.job j
    join artex.task_queue t on t.job_id = j.id
    join artex.attempt a on a.root = t.root and a.task_id = t.id and a.launched_at is not null
    left join unnest($2::bigint[], $3::bigint[]) known (attempt, points) on known.attempt = a.id
    where j.id = any ($1) and a.track_points > coalesce(known.points, 0)
) listed
order by attempt
