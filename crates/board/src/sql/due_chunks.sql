-- The next chunk's waypoints, for each route that has fewer than $1 chunks ahead.
select json_build_object('job', j.id, 'live', j.live, 'setting', r.setting, 'chunk_size', r.chunk_size,
    'number', r.planned, 'waypoint', r.planned_to,
    'before', (select payload from artex.task_queue where id = r.last_chunk),
    'waypoints', array(select body from artex.waypoint where route_id = r.id order by number limit r.chunk_size))
from artex.job j join artex.route r on r.job_id = j.id
where j.finished_at is null and j.state = any (artex.unfinished_states()) and r.planned < r.appended and not r.is_broken
    and (select count(*) from artex.task_queue t where t.job_id = j.id and t.status = 'pending') < $1
