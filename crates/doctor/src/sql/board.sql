select (select coalesce(kept_at > now() - artex.lease(), false) from artex.keeper) as is_kept,
       (select count(*) from artex.job where finished_at is null) as open_jobs,
       (select count(*) from artex.task_queue where offered_at < now() - interval '1 hour') as backlog,
       array(select format('task %s, by %s', a.task_id, a.worker_id) from artex.attempt a
             where a.ended_at is null and artex.has_lapsed(a) order by a.task_id) as abandoned,
       array(select format('%s, on task %s', a.worker_id, a.task_id) from artex.attempt a
             where a.ended_at is null and a.lease_until < now() and not artex.has_lapsed(a) order by a.task_id) as silent,
       array(select format('%s from task %s on: %s', t.tasks, t.first, why)
             from (select lane, count(*) as tasks, min(id) as first, max(duration_s) as duration_s
                   from artex.task_queue where offered_at is not null group by lane) t
             join artex.lane l on l.id = t.lane, artex.why_unsuited(l, t.duration_s, true) why
             where why is not null order by t.first) as untakeable,
       array(select worker_id from artex.worker_presence
             where not lost and coalesce((telemetry ->> 'link_lost')::boolean, phase = 'not_ready') order by 1) as deaf,
       array(select relname::text from pg_stat_user_tables
             where schemaname = 'artex' and n_dead_tup > 20000 and n_dead_tup > n_live_tup order by 1) as bloated,
       array(select format('webhook %s: %s', id, last_error) from artex.webhook where failures >= 3 order by id) as failing
