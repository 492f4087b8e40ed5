create table flags (
    event integer not null, post integer not null, kind text not null, score real not null,
    primary key (event, post)) without rowid;

create table marks (
    event integer not null, post integer not null, mark text not null, primary key (event, post, mark)) without rowid;

create table labels (
    event integer not null, post integer not null, task text not null, label text not null, at integer not null,
    clue_start integer not null, clue_end integer not null, number integer not null,
    primary key (event, post, task)) without rowid;

create table models (
    id integer primary key autoincrement, event integer not null, name text not null, weights blob not null,
    last_label integer not null, unique (event, name));
