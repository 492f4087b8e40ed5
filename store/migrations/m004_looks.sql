create table looks (
    event integer not null, claim integer not null, status text not null, witnesses integer not null,
    shown integer not null, primary key (event, claim)) without rowid;
