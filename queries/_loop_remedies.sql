-- What to try for each cause in _loop_facts.
--
-- A report gives a loop many suggestions, whatever limits it. Those that fit a cause are picked out here.
--
-- column fitting: patterns for the report's own suggestions, best first; the first group of each is the sentence
-- column otherwise: what to try where the report has none of them
CREATE OR REPLACE TEMP MACRO _loop_remedies() AS TABLE
FROM (VALUES
    ('calls', ['(Inline either by compiler[^.\n]*)'],
     'Inline what it calls, or move the calls out of the loop; for libm, use a vector maths library.'),
    ('memory', [],
     'Move less data: block or fuse loops to reuse it in cache, and keep it near the worker that uses it.'),
    ('streaming', [], 'Move less data: block or fuse loops to reuse it in cache.'),
    ('dependency', [],
     'Shorten the chain from one iteration to the next: keep several partial results, or interleave independent work.'),
    ('integers', ['(For structures, limit to one indirection)', '(Simplify loop structure, perform[^.\n]*)',
                  '(Try to reorganize arrays of structures[^.\n]*)'],
     'Simplify its indexing, and compute addresses and conditions that do not change before the loop.'),
    ('narrow', ['(Recompile with -\S*(?:zmm|vector-width)\S*)', '(Recompile with -?march=[\w-]+)'],
     'Build for this processor and its widest vectors, as with -march=native.'),
    ('divider', ['(If denominator is constant over iterations, use reciprocal[^.\n]*)'],
     'Divide less: multiply by a reciprocal that is computed once, and reuse square roots.'),
    ('indirect', ['(Try to remove indirect accesses\. If applicable[^.\n]*)',
                  '(Try to simplify your code and/or replace indirect[^.\n]*)'],
     'Store or sort the data in the order of its use, so that the loop needs no index.'),
    ('paths', ['(Simplify control structure or force[^.\n]*)', '(If your loop is irregular[^.\n]*)'],
     'Move conditions out of the loop, or split it into one loop for each case.'),
    ('strides', ['(Use array restructuring, perform loop interchange[^.\n]*)',
                 '(Try to reorganize arrays of structures[^.\n]*)'],
     'Make its accesses contiguous: swap the loops, or turn arrays of structures into structures of arrays.'),
    ('scalar', ['(recompile with -?ftree-vectorize[^\n]*? to enable loop vectorization)',
                '(recompile with -?fassociative-math[^.\n]*)',
                '(Remove inter-iterations dependences from your loop and make it unit-stride)'],
     'If its iterations are independent, mark it with omp simd, and build with -O3 for this processor.'),
    ('outer', ['(Collapse loop with innermost ones)'],
     'Collapse it with its inner loops, or make the longest loop the innermost.')
) remedies(cause, fitting, otherwise)
