create table tallies (
    event integer not null, source_id text not null, source text not null, posts integer not null,
    witnessed integer not null, reports text not null, primary key (event, source_id)) without rowid;

insert into tallies
    select members.event, source_id, source, count(*), sum(role = 'witness' and original_source is null),
        coalesce(',' || group_concat(seq) filter (where role = 'witness' and original_source is null), '')
    from members cross join posts on seq = post group by members.event, source_id;

create index tallies_leading on tallies (event, witnessed, posts) where witnessed > 2;

create index claims_examined on claims (event)
    where merged_into is null and (witnesses > 2 or rival != 0 or status = 'confirmed' or status = 'rejected');

alter table events add column run integer not null default 0;
