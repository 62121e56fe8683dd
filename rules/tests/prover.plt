:- use_module('../prover').

:- begin_tests(prover).

knowing(Facts, Rules, Links) :-
    findall(Fact-'BaseKB', member(Fact, Facts), Stated),
    findall(rule(Head, Body, 'BaseKB', Number), nth0(Number, Rules, (Head :- Body)), Numbered),
    forget_conclusions,
    load_facts(Stated),
    load_rules(Numbered),
    load_links(Links).

test(left_recursion_ends_on_a_cycle, set(To == [a, b, c])) :-
    knowing([edge(a, b), edge(b, c), edge(c, a)], [(path(X, Y) :- path(X, Z), edge(Z, Y)), (path(X, Y) :- edge(X, Y))], []),
    holds(path(a, To)).
test(a_thing_is_in_each_collection_above_its_own, set(Collection == [animal, cat, mammal])) :-
    knowing([isa(tom, cat)], [], [link(genls, cat, mammal), link(genls, mammal, animal)]),
    holds(isa(tom, Collection)).
test(negation_waits_for_what_rules_conclude, all(Node == [a])) :-
    knowing([node(a), node(b), edge(a, b)], [(reached(Y) :- edge(_, Y))], []),
    holds((node(Node), \+ reached(Node))).
test(a_microtheory_sees_only_what_it_inherits, set(Thing == [own, shared])) :-
    knowing([], [], [link(genlMt, mine, common)]),
    load_facts([p(own)-mine, p(shared)-common, p(foreign)-theirs]),
    holds(ist(mine, p(Thing))).
test(a_built_in_that_acts_is_only_a_name, fail) :-
    knowing([], [], []),
    holds(assertz(user:escaped)).

:- end_tests(prover).
