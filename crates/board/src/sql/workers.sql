select row_to_json(listed) from (
    select w.worker_id as id, w.live, w.stands_for, w.last_heartbeat, w.phase, w.note, w.telemetry, w.lost,
        w.capabilities, w.load_metrics, a.task_id, a.job_id, a.airborne_until
    from artex.worker_presence w
    left join artex.attempt a on a.worker_id = w.worker_id and a.ended_at is null
) listed
order by id
