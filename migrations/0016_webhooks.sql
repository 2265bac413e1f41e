-- Webhooks. Each has its own place in the event log, which moves on only when its receiver has said yes.

create table artex.webhook (
    id bigint generated always as identity primary key,
    url text not null,
    secret text not null,
    delivered bigint not null,
    failures integer not null default 0,
    last_error text,
    due_at timestamptz not null default now()
);
comment on column artex.webhook.delivered is 'The id of the last event that its receiver accepted.';
comment on column artex.webhook.due_at is 'No station posts to it before then: one is at work on it, or it is backing off.';
