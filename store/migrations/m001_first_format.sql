create table events (
    id integer primary key, name text not null unique, recency integer not null,
    live integer not null default 0, settings text, analysed_at integer,
    digest_at integer, heartbeat integer);

create table posts (
    seq integer primary key autoincrement, event integer not null, live integer not null,
    id text not null, at integer not null, source_id text not null, source text not null,
    text text not null, reply_to text, quote_of text, link text, newsroom integer not null,
    joined integer, original_id text, original_source_id text, original_source text,
    original_at integer, unique (event, id));

create index posts_by_time on posts (event, at, live);

create virtual table posts_fts using fts5 (text, content=posts, content_rowid=seq, columnsize=0);

create trigger posts_unindex after delete on posts begin
    insert into posts_fts (posts_fts, rowid, text) values ('delete', old.seq, old.text);
end;

create table claims (
    event integer not null, id integer not null, post integer not null, neutral real not null,
    credibility real not null, status text not null, rival integer not null,
    witnesses integer not null, posts integer not null, first_at integer not null,
    last_at integer not null, support real not null, authority real not null, doubt real not null,
    dispute real not null, aside text not null, tier integer not null, score real not null,
    current integer not null default 1, merged_into integer, primary key (event, id)) without rowid;

create table members (
    event integer not null, post integer not null, claim integer not null, role text not null,
    primary key (event, post)) without rowid;

create index members_by_claim on members (event, claim);

create table sources (
    event integer not null, source_id text not null, sensitivity real not null,
    reliability real not null, primary key (event, source_id)) without rowid;

create table history (
    event integer not null, at integer not null, rank integer not null, claim integer not null,
    post integer not null, neutral real not null, credibility real not null, status text not null,
    witnesses integer not null, aside text not null, primary key (event, at, rank)) without rowid;

create index history_by_claim on history (event, claim);

create table verdicts (
    id integer primary key autoincrement, event integer not null, kind text not null, posts text not null);

create table items (
    id integer primary key autoincrement, event integer not null, at integer not null,
    kind text not null, claim integer not null, post integer not null, text text not null,
    follows integer, outcome text, hold text, state text not null);

create index items_by_event on items (event);

create table outbox (
    id integer primary key autoincrement, item integer not null, destination text not null,
    text text not null, state text not null, tried_at integer, remote_id text, error text);

create index outbox_by_item on outbox (item);

create table cursors (
    event integer not null, platform text not null, newest_id text,
    read_until integer not null, tried_at integer not null, error text, primary key (event, platform));

create table gaps (
    id integer primary key, event integer not null, platform text not null, start integer not null,
    end integer not null, reason text not null, since_id text, until_id text);

create table budgets (
    event integer primary key, owed real not null, at real not null, spent real not null);
