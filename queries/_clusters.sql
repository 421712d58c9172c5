-- The source ranges of one file, joined where at most 50 lines lie between them.
-- It is a list of structs (lines, first, last), in which lines counts only those within the ranges.
--
-- its_file: the source file; the result is empty if no range is in it
-- its_ranges: as in source_ranges
CREATE OR REPLACE TEMP MACRO _clusters(its_file, its_ranges) AS
string_split(its_ranges, ',')
    .list_transform(lambda piece: regexp_extract(trim(piece), '([^/]*):(\d{1,9})(?:-(\d{1,9}))?$', ['name', 'a', 'z']))
    .list_filter(lambda piece: piece.name = its_file AND try_cast(piece.a AS BIGINT) > 0)
    .list_transform(lambda piece: [piece.a::BIGINT, greatest(piece.a::BIGINT, try_cast(piece.z AS BIGINT))])
    .list_sort()
    .list_transform(lambda span: [{'lines': span[2] - span[1] + 1, 'first': span[1], 'last': span[2]}])
    .list_reduce(lambda so_far, added:
        CASE WHEN coalesce(added[1].first - so_far[-1].last - 1 > 50, true) THEN so_far || added
             ELSE so_far[:-2] || [{'lines': so_far[-1].lines + added[1].lines, 'first': so_far[-1].first,
                                   'last': greatest(so_far[-1].last, added[1].last)}] END,
        []::STRUCT(lines BIGINT, first BIGINT, last BIGINT)[])
