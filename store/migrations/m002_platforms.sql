alter table posts add platform text not null default 'x';

alter table posts add uri text;

alter table posts add version text;

alter table posts add public integer default 1;

alter table posts add expires integer;

alter table posts add caution text;

alter table posts add via text;

alter table posts add checked_at integer;

update posts set via = 'x', checked_at = at where live;

create unique index posts_by_uri on posts (event, uri) where uri is not null;

create index posts_to_check on posts (event, via, checked_at) where via is not null;

create index posts_by_source on posts (event, source_id) where via is not null;

create index posts_by_original on posts (event, original_id) where via is not null and original_id is not null;

create table changes (
    event integer not null, id text not null, why text not null, replacement text, unique (event, id));

create table removed (event integer not null, key integer not null, primary key (event, key)) without rowid;

alter table events add revision integer not null default 0;

alter table events add wiped integer not null default 0;

alter table events add running integer not null default 0;

create index claims_in_window on claims (event) where current;

alter table items add written_at integer not null default 0;

alter table items add witnesses integer not null default 1;

alter table items add official integer not null default 0;

alter table items add change text;

alter table items add stale text;

update items set
    written_at = coalesce((select coalesce(original_at, at) from posts where seq = post), at),
    official = text like '% (official), %';

create index items_by_post on items (post);

create index items_by_state on items (event, state);

alter table outbox add key text not null default '';

alter table outbox add queued_at integer not null default 0;

alter table outbox add thread integer;

update outbox set (queued_at, thread) = (select at, iif(follows is null, at, null) from items where id = item);

create index outbox_by_thread on outbox (thread);

create index outbox_astray on outbox (tried_at) where state in ('unknown', 'failed');

create table channels (
    event integer not null, name text not null, sends integer not null, ok_at integer, tried_at integer,
    error text, trouble text, failing_since integer, primary key (event, name));

insert into channels
    select event, platform, 0, read_until, tried_at, error, iif(error is null, null, 'later'),
        iif(error is null, null, tried_at)
    from cursors;

alter table cursors rename to old_cursors;

create table cursors (
    event integer not null, channel text not null, position text, read_until integer not null,
    primary key (event, channel));

insert into cursors select event, platform, newest_id, read_until from old_cursors;

drop table old_cursors;

alter table gaps rename platform to channel;

create table spending (
    event integer not null, hour integer not null, usd real not null, primary key (event, hour)) without rowid;

create table notices (
    event integer not null, key text not null, until integer not null, primary key (event, key)) without rowid;
