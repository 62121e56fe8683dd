:- module(prover,
          [ load_facts/1, load_rules/1, load_links/1, forget_conclusions/0,
            holds/1, solve/4, stated/3, given_rule/4, is_defined/1, is_built_in/1, because/4, keeping_reasons/1,
            next_goal/3
          ]).

/** <module> Answering a goal from facts, rules and the hierarchy

Rules are data, and this file interprets them, so that they can call nothing but one another and pure/1. What rules
conclude is tabled: left recursion and cycles end, and negation has its well-founded meaning.

A context is `everywhere`, or in(Microtheory). A trace lists the steps of one solution.
*/

:- use_module(library(aggregate)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module(library(solution_sequences)).
:- use_module(library(terms)).
:- use_module(pure).

:- dynamic
    fact/2,             % Fact, Microtheories. There is a clause for each predicate, which has a table of its own.
    has_facts/1,
    user_rule/4,        % Head, Body, Microtheory, Number
    has_cut/1,
    link/3,             % genls, genlPreds or genlMt; Specific, General
    implies/2,          % General fact, Specific fact
    because/4,          % Hash, Goal, How, Trace
    is_keeping_reasons/0,
    built_in/1.

:- table derived/2, concluded/2, above/4, tail_of/3.

:- forall(pure(Name/Arity), ( functor(Goal, Name, Arity), assertz(built_in(Goal)) )).

% Loading

%!  load_facts(+Facts:list(pair)) is det.
%
%   Replace the facts with these Fact-Microtheory pairs. A fact that several microtheories state is held once.

load_facts(Pairs) :-
    forall(retract(has_facts(Fact)), ( stored_as(Fact, _, Stored), retractall(Stored) )),
    retractall(fact(_, _)),
    sort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Facts),
    forall(member(Fact-Microtheories, Facts), add_fact(Fact, Microtheories)).

add_fact(Fact, Microtheories) :-
    (   has_facts(Fact)
    ->  true
    ;   functor(Fact, Name, Arity),
        functor(Any, Name, Arity),
        stored_as(Any, Where, AnyStored),
        assertz(has_facts(Any)),
        assertz((fact(Any, Where) :- AnyStored))
    ),
    stored_as(Fact, Microtheories, Stored),
    assertz(Stored).

% The prefix keeps a user's predicate from being a built-in one.
stored_as(Fact, Microtheories, Stored) :-
    Fact =.. [Name|Arguments],
    atom_concat('fact ', Name, Table),
    append(Arguments, [Microtheories], Columns),
    Stored =.. [Table|Columns].

%!  load_rules(+Rules:list) is det.
%
%   Replace the rules with these rule(Head, Body, Microtheory, Number) terms.

load_rules(Rules) :-
    retractall(user_rule(_, _, _, _)),
    retractall(has_cut(_)),
    forall(( member(Rule, Rules), \+ restates_hierarchy(Rule) ), add_rule(Rule)).

% Ontologies define their own links. As rules, those would ask of each thing whether it is in each collection.
restates_hierarchy(rule(Head, '$any_order'(['$known'(One), '$known'(Other)]), _, _)) :-
    member(Link, [isa, genls]),
    Whole =.. [Link, Thing, General],
    Lower =.. [Link, Thing, Specific],
    member(Body, [One-Other, Other-One]),
    Head-Body =@= Whole-(Lower-genls(Specific, General)).

add_rule(rule(Head, Body, Microtheory, Number)) :-
    assertz(user_rule(Head, Body, Microtheory, Number)),
    ( split_at_cut(Body, _, _) -> blank(Head, Any), assertz(has_cut(Any)) ; true ).

%!  load_links(+Links:list) is det.
%
%   Replace the hierarchy with these link/3 and implies/2 terms. It holds in every microtheory.

load_links(Links) :-
    retractall(link(_, _, _)),
    retractall(implies(_, _)),
    forall(member(Link, Links), assertz(Link)).

%!  forget_conclusions is det.

forget_conclusions :-
    abolish_all_tables,
    retractall(because(_, _, _, _)).

%!  keeping_reasons(+Boolean) is det.
%
%   While true, the first derivation of each conclusion is kept in because/4. Its steps all came earlier.

keeping_reasons(Boolean) :-
    retractall(is_keeping_reasons),
    ( Boolean == true -> assertz(is_keeping_reasons) ; true ).

blank(Goal, Any) :-
    functor(Goal, Name, Arity),
    functor(Any, Name, Arity).

% Solving

%!  holds(+Goal) is nondet.

holds(Goal) :-
    solve(Goal, everywhere, _, []).

%!  solve(+Goal, +Context, -Trace, ?Rest) is nondet.

solve(Goal, _, _, _) :-
    var(Goal),
    !,
    throw(error(instantiation_error, _)).
solve(true, _, Trace, Trace) :-
    !.
solve((First, Second), Context, Trace, Rest) :-
    !,
    solve(First, Context, Trace, Between),
    solve(Second, Context, Between, Rest).
solve('$any_order'(Goals), Context, Trace, Rest) :-
    !,
    (   next_goal(Goals, Goal, Others)
    ->  solve(Goal, Context, Trace, Between),
        solve('$any_order'(Others), Context, Between, Rest)
    ;   Trace = Rest
    ).
solve((If -> Then ; Else), Context, Trace, Rest) :-
    !,
    (   first_solution(If, Context, Trace, Between)
    ->  solve(Then, Context, Between, Rest)
    ;   Trace = [absent(If)|Between],
        solve(Else, Context, Between, Rest)
    ).
solve((If -> Then), Context, Trace, Rest) :-
    !,
    solve((If -> Then ; fail), Context, Trace, Rest).
solve((Either ; Or), Context, Trace, Rest) :-
    !,
    ( solve(Either, Context, Trace, Rest) ; solve(Or, Context, Trace, Rest) ).
solve(once(Goal), Context, Trace, Rest) :-
    !,
    first_solution(Goal, Context, Trace, Rest).
solve(\+ Goal, Context, [absent(Goal)|Rest], Rest) :-
    !,
    (   callable(Goal), has_facts(Goal), \+ is_derived(Goal)
    ->  \+ stated(Goal, Context, _)
    ;   not_exists(solve(Goal, Context, _, []))
    ).
solve(forall(Each, Test), Context, Trace, Rest) :-
    !,
    solve(\+ (Each, \+ Test), Context, _, []),
    Trace = [always(Each, Test)|Rest].
solve(ist(Microtheory, Goal), _, Trace, Rest) :-
    !,
    ( var(Microtheory) -> distinct(Microtheory, ( fact(_, All), member(Microtheory, All) )) ; true ),
    solve(Goal, in(Microtheory), Trace, Rest).
solve('$apply'(Name, Arguments), Context, Trace, Rest) :-
    !,
    same_length(Arguments, Places),
    ( var(Name) -> distinct(Name, ( is_defined(Any), Any =.. [Name|Places] )) ; atom(Name) ),
    Goal =.. [Name|Arguments],
    solve('$known'(Goal), Context, Trace, Rest).
solve('$known'(Goal), Context, [known(Goal, Context)|Rest], Rest) :-
    !,
    generalised(Goal, General),
    known(General, Context),
    General = Goal.
solve('$if_numbers'(Test), _, [computed(Test)|Rest], Rest) :-
    !,
    catch(Test, error(_, _), fail).
solve(Goal, Context, [gathered(Goal)|Rest], Rest) :-
    gathering(Goal, Context, Gathering),
    !,
    call(Gathering).
solve(Goal, _, [computed(Goal)|Rest], Rest) :-
    built_in(Goal),
    ( \+ is_defined(Goal) -> true ; Goal = member(_, List), is_list(List) ),  % SUMO has a `member` of its own.
    !,
    call(Goal).
solve(Goal, Context, [known(Goal, Context)|Rest], Rest) :-
    known(Goal, Context).

% One table serves all the rules of KIF that test a thing's collections, or look for a pattern of terms.
generalised(isa(Thing, Collection), isa(Thing, _)) :-
    ground(Thing),
    atom(Collection),
    !.
generalised(Goal, General) :-
    ( compound(Goal) -> mapargs(without_pattern, Goal, General) ; General = Goal ).

without_pattern(Term, General) :-
    ( compound(Term), \+ ground(Term) -> true ; General = Term ).

% findall/3 waits for the goal's tables to be complete, where a cut could leave them half filled.
first_solution(Goal, Context, Trace, Rest) :-
    findall(Goal-Steps, limit(1, solve(Goal, Context, Steps, [])), [Goal-Steps]),
    append(Steps, Rest, Trace).

gathering(findall(Each, Goal, All), Context, findall(Each, answer(Goal, Context), All)).
gathering(aggregate_all(How, Goal, Result), Context, aggregate_all(How, answer(Goal, Context), Result)).
gathering(bagof(Each, Goal, All), Context, bagof(Each, Bound^answer(Bare, Context), All)) :-
    quantified(Goal, Bound, Bare).
gathering(setof(Each, Goal, All), Context, setof(Each, Bound^answer(Bare, Context), All)) :-
    quantified(Goal, Bound, Bare).

answer(Goal, Context) :-
    solve(Goal, Context, _, []).

quantified(Goal, [Variable|Bound], Bare) :-
    nonvar(Goal),
    Goal = Variable^Inner,
    !,
    quantified(Inner, Bound, Bare).
quantified(Goal, [], Goal).

%!  next_goal(+Goals, -Goal, -Others) is semidet.
%
%   Goal is the first with the fewest unknowns among those that have an argument to look up by.

next_goal([Goal], Goal, []) :-
    !.
next_goal([First|Rest], Goal, Others) :-
    maplist(cost, [First|Rest], Costs),
    min_list(Costs, Least),
    once(nth0(Place, Costs, Least)),
    nth0(Place, [First|Rest], Goal, Others).

cost('$known'(Goal), Cost) :-
    !,
    cost(Goal, Cost).
cost(Goal, Cost) :-
    (   ground(Goal)
    ->  Cost = 0
    ;   arg(Place, Goal, Argument), ground(Argument)
    ->  ( Goal = isa(_, _), Place == 2 -> Cost = 2 ; Cost = 1 )  % A collection has many members.
    ;   Cost = 3
    ).

% What is known

%!  is_defined(?Goal) is nondet.

is_defined(Goal) :-
    (   var(Goal)
    ->  ( has_facts(Goal) ; ( user_rule(Head, _, _, _) ; implies(Head, _) ), blank(Head, Goal) )
    ;   ( has_facts(Goal) ; is_derived(Goal) )
    ->  true
    ).

%!  is_built_in(+Goal) is semidet.

is_built_in(Goal) :-
    built_in(Goal).

is_derived(Goal) :-
    blank(Goal, Any),
    ( user_rule(Any, _, _, _) ; implies(Any, _) ; Any = isa(_, _) ; as_link(Any, _, _, _) ),
    !.

known(Goal, Context) :-
    (   is_derived(Goal)
    ->  (   has_cut(Goal)
        ->  ( stated(Goal, Context, _) ; by_rules_in_order(Goal, Context) )
        ;   derived(Goal, Context)
        )
    ;   stated(Goal, Context, _)
    ).

%!  stated(?Fact, +Context, -Microtheory) is nondet.

stated(Fact, Context, Microtheory) :-
    fact(Fact, Microtheories),
    once(( member(Microtheory, Microtheories), sees(Context, Microtheory) )).

%!  given_rule(?Head, -Body, +Context, -Number) is nondet.
%
%   BaseKB's rules hold in every microtheory.

given_rule(Head, Body, Context, Number) :-
    user_rule(Head, Body, Microtheory, Number),
    ( Microtheory == 'BaseKB' -> true ; sees(Context, Microtheory) ).

sees(everywhere, _).
sees(in(Own), Microtheory) :-
    (   Own == Microtheory
    ->  true
    ;   findall(Above, above(genlMt, Own, Above, links), All),
        memberchk(Microtheory, All)
    ).

derived(Goal, Context) :-
    concluded(Goal, Context).
derived(isa(Thing, General), Context) :-
    (   var(Thing), nonvar(General)
    ->  above(genls, Specific, General, Context),
        concluded(isa(Thing, Specific), Context)
    ;   concluded(isa(Thing, Specific), Context),
        above(genls, Specific, Found, Context),
        Found = General
    ),
    Steps = [known(isa(Thing, Specific), Context), known(genls(Specific, General), Context)],
    note(isa(Thing, General), hierarchy, Steps).
derived(Goal, Context) :-
    as_link(Goal, Link, Specific, General),
    ( var(Specific) -> Found = General ; true ),
    above(Link, Specific, Found, Context),
    Found = General,
    Specific \== General.

as_link(genls(Specific, General), genls, Specific, General).
as_link(genlPreds(Specific, General), genlPreds, Specific, General).
as_link(genlMt(Specific, General), genlMt, Specific, General).

% The closure grows from whichever end is known, so that it costs what it finds.
above(Link, Specific, General, Context) :-
    step(Link, Specific, General, Context).
above(Link, Specific, General, Context) :-
    (   var(Specific), nonvar(General)
    ->  above(Link, Middle, General, Context),
        step(Link, Specific, Middle, Context)
    ;   above(Link, Specific, Middle, Context),
        step(Link, Middle, General, Context)
    ),
    (   is_keeping_reasons
    ->  as_link(Whole, Link, Specific, General),
        as_link(Lower, Link, Specific, Middle),
        as_link(Upper, Link, Middle, General),
        note(Whole, hierarchy, [known(Lower, Context), known(Upper, Context)])
    ;   true
    ).

step(Link, Specific, General, _) :-
    link(Link, Specific, General),
    ( is_keeping_reasons -> as_link(Goal, Link, Specific, General), note(Goal, link, []) ; true ).
step(Link, Specific, General, Context) :-
    Context \== links,
    as_link(Goal, Link, Specific, General),
    \+ \+ user_rule(Goal, _, _, _),
    concluded(Goal, Context).

concluded(Goal, Context) :-
    stated(Goal, Context, _).
concluded(Goal, Context) :-
    implies(Goal, Specific),
    known(Specific, Context),
    note(Goal, implied, [known(Specific, Context)]).
concluded(Goal, Context) :-
    (   is_passed_through(Goal, Context)
    ->  tail_of(Goal, Last, Context),
        (   stated(Last, Context, _)
        ;   given_rule(Last, Body, Context, _),
            \+ tail_call(Last, Body, _, _),
            answer(Body, Context)
        )
    ;   \+ is_deep(Goal),
        given_rule(Goal, Body, Context, Number),
        solve(Body, Context, Trace, []),
        note(Goal, rule(Number), Trace)
    ).

by_rules_in_order(Goal, Context) :-
    findall(Goal-Body-Number, given_rule(Goal, Body, Context, Number), Rules),
    in_order(Rules, Goal, Context).

in_order([Head-Body-Number|Rules], Goal, Context) :-
    (   split_at_cut(Body, Before, After)
    ->  (   first_solution((Head = Goal, Before), Context, [_|Trace], Rest)
        ->  without_cuts(After, Committed),
            solve(Committed, Context, Rest, []),
            note(Goal, rule(Number), Trace)
        ;   in_order(Rules, Goal, Context)
        )
    ;   (   Head = Goal,
            solve(Body, Context, Trace, []),
            note(Goal, rule(Number), Trace)
        ;   in_order(Rules, Goal, Context)
        )
    ).

split_at_cut(!, true, true).
split_at_cut((First, Second), Before, After) :-
    (   First == !
    ->  Before = true, After = Second
    ;   split_at_cut(Second, Middle, After),
        Before = (First, Middle)
    ).

without_cuts(Body, Goal) :-
    ( split_at_cut(Body, Before, After) -> without_cuts(After, Rest), Goal = (once(Before), Rest) ; Goal = Body ).

% KIF's rules can ask of (f x) what they ask of x, without end. Only stated facts speak of terms so deep.
is_deep(Goal) :-
    compound(Goal),
    arg(_, Goal, Argument),
    compound(Argument),
    \+ is_list(Argument),
    arg(_, Argument, Inner),
    compound(Inner),
    arg(_, Inner, Innermost),
    compound(Innermost),
    user_rule(Goal, Body, _, _),
    sub_term(Literal, Body),
    nonvar(Literal),
    Literal = '$known'(_),
    !.

% A right-recursive rule would table all the ancestors of each ancestor. Where it hands the goal's unknowns on to its
% last call untouched, it is enough to table the calls (factoring; Naughton, Ramakrishnan, Sagiv and Ullman, 1989).
is_passed_through(Goal, Context) :-
    \+ is_keeping_reasons,
    \+ ground(Goal),
    blank(Goal, Any),
    \+ implies(Any, _),
    \+ \+ ( given_rule(Goal, Body, Context, _), tail_call(Goal, Body, _, _) ),
    term_variables(Goal, Unknowns),
    forall(( given_rule(Goal, Body, Context, _), tail_call(Goal, Body, Before, Last) ),
           (   term_variables(Before, Used),
               forall(member(Unknown, Unknowns), ( var(Unknown), \+ ( member(Each, Used), Each == Unknown ) )),
               \+ ( arg(_, Last, Argument), compound(Argument) )
           )).

tail_of(Goal, Goal, _).
tail_of(Goal, Last, Context) :-
    tail_of(Goal, Earlier, Context),
    given_rule(Earlier, Body, Context, _),
    tail_call(Earlier, Body, Before, Last),
    answer(Before, Context).

tail_call(Head, '$any_order'(Goals), '$any_order'(Before), Last) :-
    once(append(Before, [Called], Goals)),
    ( Called = '$known'(Last) -> true ; Last = Called ),
    blank(Head, Any),
    subsumes_term(Any, Last).

note(Goal, How, Trace) :-
    (   is_keeping_reasons,
        term_hash(Goal, Hash),
        \+ ( because(Hash, Earlier, _, _), subsumes_term(Earlier, Goal) )
    ->  assertz(because(Hash, Goal, How, Trace))
    ;   true
    ).
