alter table posts add platform text not null default 'x';

alter table posts add uri text;

alter table posts add version text;

alter table posts add public integer default 1;

create unique index posts_by_uri on posts (event, uri) where uri is not null;
