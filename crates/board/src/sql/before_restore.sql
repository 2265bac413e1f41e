-- A restore would forget the airspace of whatever is flying.
do $$
begin
    lock artex.job, artex.attempt;
    if exists (
        select from artex.attempt a join artex.job j on j.id = a.job_id
        where j.live and a.launched_at is not null and a.reported_at is null and a.airborne_until > now()
    ) then
        raise exception 'an aircraft may be in the air; restore once all have landed';
    end if;
end $$
