:- use_module('../account').

:- begin_tests(account).

lollipop([ part(0, [kind-'closed loop', place-top], [section(0, [0, 1]), section(1, [2, 3])], [1]),
           part(1, [kind-stroke, place-bottom], [section(2, [4, 5])], [0])
         ]).

pairs(Likenesses, Mapping) :-
    findall(pair(Entity, Entity, Likeness), nth0(Entity, Likenesses, Likeness), Mapping).

test(alike_parts_share_their_traits, Shared == [[kind-'closed loop', place-top], [kind-stroke, place-bottom]]) :-
    lollipop(Parts),
    pairs([1, 1, 1, 1, 1, 1], Mapping),
    account(Parts, Parts, Mapping, Findings),
    maplist(arg(3), Findings, Shared).
test(leftover_pairs_match_nothing, Differences == [missing([2], [4, 5]), extra([2], [4, 5])]) :-
    lollipop(Parts),
    pairs([1, 1, 1, 1, 0.3, 0.3], Mapping),
    account(Parts, Parts, Mapping, [corresponds([0], [0], _, alike, _)|Differences]).
test(one_side_of_a_loop_may_be_missing, Differences == [missing([1], [2, 3]), missing([2], [4, 5])]) :-
    lollipop(Parts),
    pairs([1, 1], Mapping),
    Curve = part(0, [kind-curve], [section(0, [0, 1])], []),
    account(Parts, [Curve], Mapping, [corresponds(_, _, [], unlike, _)|Differences]).
test(parts_cut_differently_correspond_as_a_group, Groups == [0, 1]-[0]) :-
    lollipop(Parts),
    pairs([1, 1, 1, 1, 1, 1], Mapping),
    account(Parts, [part(0, [], [section(0, [0, 1, 2, 3, 4, 5])], [])], Mapping, [corresponds(Lefts, Rights, _, _, _)]),
    Groups = Lefts-Rights.
test(a_part_whose_match_is_taken_is_extra, Differences == [extra([1], [])]) :-
    pairs([1, 1, 1], Mapping),
    Bars = [part(0, [], [section(0, [0, 1])], []), part(1, [], [section(1, [2])], [])],
    account([part(0, [], [section(0, [0, 1, 2])], [])], Bars, Mapping, [corresponds([0], [0], _, _, _)|Differences]).
test(a_mapping_must_be_one_to_one, fail) :-
    lollipop(Parts),
    account(Parts, Parts, [pair(0, 0, 1), pair(1, 0, 1)], _).

:- end_tests(account).
