-- Job $1 or, if that is null, every unfinished job and the latest $2.
select to_jsonb(listed) from (
    select j.id, j.name, j.live, j.state, j.created_at, j.finished_at, j.reason, work.route_m, work.flown_m
    from artex.job j, lateral (
        select sum(t.to_m) as route_m, sum(artex.flown_m(t.root)) as flown_m
        from artex.task_queue t where t.job_id = j.id and t.id = t.root) work
    where j.id in (
        select $1::bigint
        union select id from artex.job where $1 is null and finished_at is null
        union (select id from artex.job order by id desc limit $2))
) listed
order by id desc
