-- Attempt and event numbers will be given out a second time, so this is another board to journals and webhooks.
update artex.planner_state set board_id = gen_random_uuid();
delete from artex.worker_status;
-- Leave to launch unattended may have been withdrawn since.
update artex.worker_setting set grounded = true;
select artex.pause_job(id) from artex.job where state = any (artex.unfinished_states()) and state <> 'paused';
notify artex_board
