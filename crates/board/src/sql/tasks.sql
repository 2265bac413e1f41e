-- The tasks of the jobs $1.
select to_jsonb(listed) from (
    select t.id, t.job_id, t.live, t.task_type, t.status, t.planned_for, t.sortie, t.assigned_to, t.remainder_of,
        t.held, t.error_msg,
        a.launched_at is not null as launched,
        t.to_m - t.from_m as route_m,
        coalesce(a.flown_m - t.from_m, 0) as flown_m,
        array(select w.awaited from artex.task_wait w where w.root = t.root order by 1) as waits_for
    from artex.task_queue t left join artex.attempt a on a.id = t.attempt
    where t.job_id = any ($1)
) listed
order by id
