:- module(pure, [pure/1]).

/** <module> The built-ins that users' rules may call

None of them reads, writes, waits, asserts or calls another goal. library(sandbox) would allow all but the first.
*/

%!  pure(?Indicator) is nondet.

pure(Indicator) :-
    member(Indicator,
           [ true/0, fail/0, false/0, repeat/0,
             (=)/2, (\=)/2, (==)/2, (\==)/2, (@<)/2, (@>)/2, (@=<)/2, (@>=)/2, compare/3, dif/2,
             (is)/2, (<)/2, (>)/2, (=<)/2, (>=)/2, (=:=)/2, (=\=)/2, between/3, succ/2, plus/3,
             var/1, nonvar/1, atom/1, number/1, integer/1, float/1, atomic/1, compound/1, string/1, is_list/1,
             ground/1, functor/3, arg/3, (=..)/2,
             atom_length/2, atom_concat/3, sub_atom/5, atom_chars/2, atom_number/2, atom_string/2,
             atomic_list_concat/2, atomic_list_concat/3, downcase_atom/2, upcase_atom/2,
             string_concat/3, string_length/2, sub_string/5, string_lower/2, string_upper/2, number_string/2,
             member/2, memberchk/2, length/2, append/3, select/3, nth0/3, nth1/3, last/2, reverse/2, numlist/3,
             sort/2, sort/4, msort/2, list_to_set/2, subtract/3, intersection/3, union/3,
             sum_list/2, max_list/2, min_list/2, max_member/2, min_member/2
           ]).
