select current_setting('server_version_num')::integer / 10000 as version,
       current_user::text as "user",
       current_setting('transaction_read_only')::boolean as read_only,
       coalesce((select has_schema_privilege(oid, 'usage') from pg_namespace where nspname = 'artex'),
                has_database_privilege(current_database(), 'create')) as may_use,
       (select sum(numbackends)::bigint from pg_stat_database) as connections,
       current_setting('max_connections')::bigint as most_connections
