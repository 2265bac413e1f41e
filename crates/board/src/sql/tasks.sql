-- Tasks by id: of the jobs $1 if given, that match the filter $2, after id $3, at most $4, descending if $5.
with page as materialized (
    select t.id, t.job_id, t.root, t.lane, t.live, t.task_type, t.status, t.planned_for, t.sortie, t.assigned_to,
        t.remainder_of, t.held, t.error_msg, t.duration_s,
        a.launched_at is not null as launched,
        t.to_m - t.from_m as route_m,
        coalesce(a.flown_m - t.from_m, 0) as flown_m,
        case when t.status = 'pending' and t.offered_at is null
            then array(select w.awaited from artex.task_wait w where w.job_id = t.job_id and w.root = t.root order by 1)
            else '{}' end as waits_for
    from artex.task_queue t left join artex.attempt a on a.id = t.attempt
    where ($1::bigint[] is null or t.job_id = any ($1)) and ($3::bigint is null or $5 and t.id < $3 or not $5 and t.id > $3)
        and coalesce(t.status = $2::jsonb ->> 'status', true)
        and coalesce(t.task_type = $2 ->> 'task_type', true)
        and coalesce(t.live = ($2 ->> 'live')::boolean, true)
        and ($2 ->> 'worker' is null or t.assigned_to = $2 ->> 'worker')
        and ($2 ->> 'payload' is null or t.payload @> ($2 -> 'payload'))
    order by case when $5 then t.id end desc, t.id limit $4
),
-- Worked out once for all the tasks that share a job, or a lane and a rough duration.
job_reason as materialized (
    select j.id, artex.why_job_waits(j) as why from artex.job j where j.id = any (array(select distinct job_id from page where status = 'pending'))
),
lane_reason as materialized (
    select l.id, kind.minutes, coalesce(artex.why_unsuited(l, kind.duration_s, false), (
        select case when bool_or(phase in ('idle', 'awaiting_battery')) then 'a suitable aircraft is free to claim it'
            else 'every suitable aircraft is busy' end
        from artex.candidates(l, kind.duration_s) where lack is null)) as why
    from (select lane, ceil(duration_s / 60) as minutes, max(duration_s) as duration_s from page where status = 'pending' group by 1, 2) kind
    join artex.lane l on l.id = kind.lane
)
select to_jsonb(listed) from (
    select t.*, case
        when t.status = 'assigned' and not t.launched then (
            select case when w.lost then w.worker_id || ' is lost'
                when w.phase = 'awaiting_clearance' then 'a person must clear the take-off of ' || w.worker_id
                when w.phase = 'awaiting_airspace' then concat_ws('. ', 'its airspace is in use', w.note) end
            from artex.worker_presence w where w.worker_id = t.assigned_to)
        when t.status <> 'pending' then null
        when j.why is not null then j.why
        when t.held then 'it must not be flown twice, so it waits for its worker''s journal or an operator'
        when t.waits_for <> '{}' then 'it waits for task ' || array_to_string(t.waits_for, ', ')
        else l.why end as waiting
    from page t
    left join job_reason j on j.id = t.job_id
    left join lane_reason l on l.id = t.lane and l.minutes = ceil(t.duration_s / 60)
) listed
order by case when $5 then id end desc, id
