-- Wind, from weather stations and from aircraft.

create table artex.weather (
    source text primary key,
    lat float8,
    lon float8,
    wind_m_s float8 not null,
    gust_m_s float8,
    measured_at timestamptz not null
);
comment on table artex.weather is 'Each weather station''s latest reading. One without a place counts everywhere.';

create function artex.post_weather(
    p_source text, p_lat float8, p_lon float8, p_wind_m_s float8, p_gust_m_s float8, p_measured_at timestamptz
) returns void language plpgsql as $$
begin
    if length(p_source) not between 1 and 64 then
        raise exception 'a weather source has a name of 1 to 64 characters';
    elsif p_wind_m_s not between 0 and 150 or p_gust_m_s not between 0 and 150 then
        raise exception 'a wind speed is from 0 to 150 m/s';
    elsif (p_lat is null) <> (p_lon is null) or abs(p_lat) > 90 or abs(p_lon) > 180 then
        raise exception 'give both a latitude and a longitude, in degrees, or neither';
    elsif p_measured_at > now() + interval '1 minute' then
        raise exception 'the reading is from the future; check the weather station''s clock';
    end if;
    insert into artex.weather as w values (p_source, p_lat, p_lon, p_wind_m_s, p_gust_m_s, least(p_measured_at, now()))
    on conflict (source) do update
    set (lat, lon, wind_m_s, gust_m_s, measured_at) = (p_lat, p_lon, p_wind_m_s, p_gust_m_s, excluded.measured_at)
    where w.measured_at <= excluded.measured_at;
end $$;

-- In words, why the wind keeps a job from launching at a pad, or null. A job's own wind condition
-- needs a fresh reading to pass. `p_limit_m_s`, the task's, binds live flights whenever there is one.
create function artex.wind_obstacle(job artex.job, p_lat float8, p_lon float8, p_limit_m_s float8) returns text
language plpgsql stable as $$
declare
    condition constant float8 := (job.conditions ->> 'max_wind_m_s')::float8;
    most constant float8 := least(condition, case when job.live then p_limit_m_s end);
    strongest record;
begin
    if most is null then
        return null;
    end if;
    select * into strongest from (
        select source, lat, lon, greatest(wind_m_s, gust_m_s) as speed from artex.weather
        where measured_at > now() - (select artex.duration('weather.max_age'))
        union all
        select worker_id, (telemetry ->> 'lat')::float8, (telemetry ->> 'lon')::float8, (telemetry ->> 'wind_m_s')::float8
        from artex.worker_status
        where live = job.live and crew = 0 and last_heartbeat + artex.lease() > now() and telemetry -> 'link_lost' = 'false'
    ) reading
    where speed is not null and coalesce(artex.distance_m(lat, lon, p_lat, p_lon), 0) <= (select artex.setting('weather.range_m'))
    order by speed desc limit 1;
    if not found then
        return case when condition is not null then 'there is no fresh wind reading' end;
    end if;
    return case when strongest.speed > most then
        format('%s reports wind of %s m/s, above the limit of %s', strongest.source, round(strongest.speed::numeric, 1), most) end;
end $$;
