-- Job $1 or, if that is null, every unfinished job and the latest $2 to finish.
select to_jsonb(listed) from (
    select j.id, j.name, j.live, j.kind, j.state, j.priority, j.starts_at, j.launch_by, j.conditions, j.parent_id,
        j.created_at, j.finished_at, j.reason, work.route_m + coalesce(r.unplanned_m, 0) as route_m, work.flown_m,
        coalesce(artex.why_job_waits(j), case
            when j.finished_at is null and r.planned < r.appended and (r.problem is not null or not exists (
                select from artex.task_queue t where t.job_id = j.id and t.status in ('pending', 'assigned')))
            then 'its next chunk is not planned: ' || coalesce(r.problem, 'that takes a running station') end) as waiting
    from artex.job j left join artex.route r on r.job_id = j.id, lateral (
        select coalesce(sum(to_m - from_m), 0) as route_m,
            coalesce(sum(greatest(flown_m, from_m) - from_m), 0) as flown_m
        from (
            -- A job that is not prepared yet has the work of the first of its series.
            select min(t.from_m) as from_m, max(t.to_m) as to_m,
                (select max(a.flown_m) from artex.attempt a where a.root = t.root and a.job_id = j.id) as flown_m
            from artex.task_queue t
            where t.job_id = case when exists (select from artex.task_queue where job_id = j.id) then j.id else j.series end
            group by t.root) planned) work
    where j.id = any (array(
        select $1::bigint
        union select id from artex.job where $1 is null and finished_at is null
        union (select id from artex.job where finished_at is not null order by finished_at desc limit $2)))
) listed
order by id desc
