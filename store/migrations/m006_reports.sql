alter table tallies add reports text not null default '';

update tallies set reports = own.seqs from (
    select members.event, source_id, ',' || group_concat(seq) as seqs from members cross join posts on seq = post
    where role = 'witness' and original_source is null group by members.event, source_id) as own
where (own.event, own.source_id) = (tallies.event, tallies.source_id);

create index tallies_leading on tallies (event, witnessed, posts) where witnessed > 2;
