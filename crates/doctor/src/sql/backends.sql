-- Backends with a transaction open on this database, from catalogues that no lock on the board can hold up.
with recursive waits as (
    select distinct l.pid as waiter, unnest(pg_blocking_pids(l.pid)) as blocker from pg_locks l where not l.granted
), chain (root, pid) as (
    select blocker, waiter from waits where blocker not in (select waiter from waits)
    union
    select chain.root, waits.waiter from chain join waits on waits.blocker = chain.pid
)
select a.pid,
       coalesce((extract(epoch from a.backend_start) * 1e6)::bigint, 0) as started,
       (select min(l.virtualtransaction) from pg_locks l where l.pid = a.pid) as transaction,
       coalesce(nullif(a.application_name, ''), 'an unnamed program') as program,
       coalesce(a.usename::text, '') as "user",
       coalesce(a.state, 'in an unknown state') as state,
       coalesce(extract(epoch from clock_timestamp() - a.xact_start)::float8, 0) as open_s,
       coalesce(extract(epoch from clock_timestamp() - a.state_change)::float8, 0) as state_s,
       left(coalesce(a.query, ''), 200) as statement,
       array(select c.pid from chain c join pg_stat_activity w on w.pid = c.pid
             where c.root = a.pid and (w.application_name like 'artex%' or w.query like '%artex.%')
             order by 1) as waiters,
       array(select distinct c.relname::text
             from pg_locks l join pg_class c on c.oid = l.relation and c.relkind = 'r'
             where l.pid = a.pid and l.granted and c.relnamespace = to_regnamespace('artex')
                 and l.mode in ('ShareLock', 'ShareRowExclusiveLock', 'ExclusiveLock', 'AccessExclusiveLock')
             order by 1) as locked
from pg_stat_activity a
where a.datname = current_database() and a.pid <> pg_backend_pid()
    and a.pid not in (select waiter from waits)
    and exists (select from pg_locks l where l.pid = a.pid)
order by a.pid
