select to_jsonb(listed) from (
    select w.worker_id as id, w.live, w.stands_for, w.last_heartbeat, w.phase, w.note, w.telemetry,
        w.last_heartbeat + artex.lease() < now() as lost,
        a.task_id, t.job_id, a.airborne_until
    from artex.worker_status w
    left join artex.attempt a on a.worker_id = w.worker_id and a.ended_at is null
    left join artex.task_queue t on t.id = a.task_id
) listed
order by id
