:- module(questions, [answers/5, read_clauses/2]).

/** <module> A user's question: its answers, their proofs, and where it fails

A proof is proof(Step, Items, Premises). Terms go out tagged, so that JSON keeps atoms, strings and lists apart.
*/

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(time)).
:- use_module(prover).
:- use_module(reading).

most_proved(200).
deepest_proof(60).
deepest_failure(4).

%!  answers(+Variables:list, +Goal, +Context, +Options, -Reply) is det.
%
%   Reply is found(Rows, Proofs), with a row of values for each distinct answer, or none(Failures).
%   Options is options(Seconds, Why).

answers(Variables, Goal, Context, options(Seconds, Why), Reply) :-
    setup_call_cleanup(keeping_reasons(Why),
                       call_with_time_limit(Seconds, reply(Variables, Goal, Context, Why, Reply)),
                       forget_conclusions).

reply(Variables, Goal, Context, Why, Reply) :-
    findall(Variables-Kept,
            (   call_delays(prover:solve(Goal, Context, Trace, []), Condition),
                ( Condition == true -> true ; throw(refused(0, paradox)) ),
                ( Why == true -> Kept = Trace ; Kept = [] )
            ),
            All),
    sort(1, @<, All, Found),
    (   Found \== []
    ->  findall(Row, ( member(Values-_, Found), tagged_terms(Values, Row) ), Rows),
        most_proved(Most),
        findall(Proof, ( Why == true, limit(Most, member(_-Steps, Found)), proofs(Steps, 0, Proof, [], _) ), Proofs),
        Reply = found(Rows, Proofs)
    ;   Why == true
    ->  failure(Goal, Context, 0, Failures),
        Reply = none(Failures)
    ;   Reply = none([])
    ).

proofs([], _, [], Shown, Shown).
proofs([Step|Steps], Depth, [proof(Name, Tagged, Premises)|Proofs], Shown0, Shown) :-
    proof(Step, Depth, Name, Items, Below, Shown0, Shown1),
    tagged_terms(Items, Tagged),
    Deeper is Depth + 1,
    proofs(Below, Deeper, Premises, Shown1, Shown2),
    proofs(Steps, Depth, Proofs, Shown2, Shown).

proof(known(Goal, Context), Depth, Name, Items, Below, Shown0, Shown) :-
    !,
    term_hash(Goal, Hash),
    (   \+ \+ stated(Goal, Context, _)
    ->  once(stated(Goal, Context, Microtheory)),
        Name-Items-Below-Shown = stated-[Goal, Microtheory]-[]-Shown0
    ;   member(Earlier, Shown0), Earlier == Goal
    ->  Name-Items-Below-Shown = as_before-[Goal]-[]-Shown0
    ;   \+ deepest_proof(Depth),
        because(Hash, Goal, How, Below)
    ->  How =.. [Name|Details],
        Items-Shown = [Goal|Details]-[Goal|Shown0]
    ;   Name-Items-Below-Shown = and_so_on-[Goal]-[]-Shown0
    ).
proof(Step, _, Name, Items, [], Shown, Shown) :-
    Step =.. [Name|Items].

%!  failure(+Goal, +Context, +Depth, -Proofs) is det.
%
%   Proofs has the steps of the longest start of Goal that holds, and then the step that does not.

failure(Goal, Context, Depth, Proofs) :-
    furthest([Goal], Context, Trace, Stuck),
    proofs(Trace, Depth, Held, [], _),
    findall(Proof, limit(1, stuck(Stuck, Context, Depth, Proof)), Last),
    append(Held, Last, Proofs).

furthest(Goals, Context, Trace, Stuck) :-
    findall(Length-(Steps-Goal), ( limit(200, dead_end(Goals, Context, Steps, Goal)), length(Steps, Length) ), Ends),
    ( sort(1, @>=, Ends, [_-(Trace-Stuck)|_]) -> true ; Goals = [Stuck], Trace = [] ).

dead_end([Goal|Goals], Context, Steps, Stuck) :-
    (   Goal = (First, Second)
    ->  dead_end([First, Second|Goals], Context, Steps, Stuck)
    ;   Goal = '$any_order'(Unordered)
    ->  (   next_goal(Unordered, Next, Others)
        ->  dead_end([Next, '$any_order'(Others)|Goals], Context, Steps, Stuck)
        ;   dead_end(Goals, Context, Steps, Stuck)
        )
    ;   Goal == !
    ->  dead_end(Goals, Context, Steps, Stuck)
    ;   findall(Goal-Trace, limit(50, solve(Goal, Context, Trace, [])), Solutions),
        (   Solutions == []
        ->  Steps-Stuck = []-Goal
        ;   member(Goal-Trace, Solutions),
            append(Trace, Later, Steps),
            dead_end(Goals, Context, Later, Stuck)
        )
    ).

stuck(\+ Goal, Context, Depth, proof(is_true, Tagged, Premises)) :-
    findall(Goal-Trace, limit(1, solve(Goal, Context, Trace, [])), [Goal-Steps]),
    tagged_terms([Goal], Tagged),
    proofs(Steps, Depth, Premises, [], _).
stuck(Wrapped, Context, Depth, proof(Name, Tagged, Premises)) :-
    ( ( Wrapped = '$known'(Goal) ; Wrapped = '$if_numbers'(Goal) ) -> true ; Goal = Wrapped ),
    tagged_terms([Goal], Tagged),
    Deeper is Depth + 1,
    findall(proof(rule_fails, [Number], Steps),
            (   \+ deepest_failure(Depth),
                limit(3, given_rule(Goal, Body, Context, Number)),
                \+ ( Depth > 0, calls_itself(Goal, Body) ),
                failure(Body, Context, Deeper, Steps)
            ),
            Premises),
    (   is_defined(Goal)
    ->  ( Premises == [] -> Name = not_known ; Name = no_rule_holds )
    ;   ( is_built_in(Goal) ; Goal = (_ ; _) ; Goal = forall(_, _) )
    ->  Name = is_false
    ;   Name = not_known
    ).

calls_itself(Goal, Body) :-
    functor(Goal, Name, Arity),
    sub_term(Call, Body),
    callable(Call),
    functor(Call, Name, Arity).

%!  read_clauses(+Text, -Clauses:list) is det.
%
%   Clauses has [Line, Term] for each term of a Prolog text. Nothing in it is run.
%
%   @throws refused(Line, Reason)

read_clauses(Text, Clauses) :-
    text_terms(Text, Terms),
    maplist(tagged_clause, Terms, Clauses).

tagged_clause(term(Line, Term, Names), [Line, Tagged]) :-
    maplist(named, Names),
    tagged_terms([Term], [Tagged]).

named(Name = '$VAR'(Name)).

tagged_terms(Terms, Tagged) :-
    (   maplist(atom, Terms)
    ->  Tagged = Terms
    ;   acyclic_term(Terms)
    ->  copy_term_nat(Terms, Copy),
        numbervars(Copy, 0, _),
        maplist(tagged, Copy, Tagged)
    ;   throw(refused(0, cyclic))
    ).

tagged(Term, Tagged) :-
    (   is_list(Term)
    ->  maplist(tagged, Term, Items),
        Tagged = [list|Items]
    ;   ( atom(Term) ; integer(Term) ; float(Term), abs(Term) < inf )
    ->  Tagged = Term
    ;   string(Term)
    ->  Tagged = [string, Term]
    ;   Term = '$VAR'(Name)
    ->  Tagged = [variable, Name]
    ;   compound(Term)
    ->  compound_name_arguments(Term, Name, Arguments),
        maplist(tagged, Arguments, Items),
        Tagged = [compound, Name|Items]
    ;   term_to_atom(Term, Tagged)
    ).
