:- module(explanation, [explanation/3]).

/** <module> Why a mapping is as it is

A proof is because(Claim, Premises), where the premises are proofs. In a question, a pair is BaseId-TargetId or
predicate(Name)-predicate(Name), and Constraints is constraints(Required, Excluded, IdenticalFunctions).
*/

:- use_module(alignment).
:- use_module(consistency).
:- use_module(inference).
:- use_module(scoring).
:- use_module(shapes).
:- use_module(structure).

%!  explanation(+Analogy, +Question, -Proof) is det.
%
%   Question is `score`, inference(Root), or pair(Pair, Constraints): why Pair is in the mapping, or why it is not.

explanation(Analogy, score, because(score(Score, Count, Factor), Premises)) :-
    mapping_score(Analogy, Score),
    arg(1, Analogy, Rules),
    trickle_factor(Rules, Factor),
    pair_worths(Analogy, Worths),
    length(Worths, Count),
    maplist(axiom, Worths, Premises).
explanation(Analogy, inference(Root), because(inference(base(Root)), Premises)) :-
    inference_support(Analogy, Root, Grounds),
    maplist(ground_proof, Grounds, Premises).
explanation(Analogy, pair(Pair, Constraints), Proof) :-
    pair_table(Analogy, Partners),
    Context = context(Analogy, Partners, Constraints),
    (   mapped(Context, Pair)
    ->  why(Context, Pair, Proof)
    ;   why_not(Context, Pair, Proof)
    ).

axiom(Claim, because(Claim, [])).

ground_proof(Ground, because(Claim, [])) :-
    ( Ground = _-_ -> claim(anchor, [Ground], Claim) ; Claim = Ground ).

% Claim is Name applied to both sides of each pair.
claim(Name, Pairs, Claim) :-
    foldl(sides, Pairs, Arguments, []),
    Claim =.. [Name|Arguments].

sides(Base-Target, [Left, Right|Rest], Rest) :-
    ( integer(Base) -> Left = base(Base), Right = target(Target) ; Left = Base, Right = Target ).

mapped(context(_, Partners, _), Base-Target) :-
    (   Base-Target = predicate(Name)-predicate(Partner)
    ->  get_dict(Name, Partners, Partner)
    ;   get_dict(Base, Partners, Target)
    ).

% Why

why(Context, Pair, because(Claim, Premises)) :-
    claim(corresponds, [Pair], Claim),
    findall(Reason, reason(Context, Pair, Reason), Reasons),
    ( Reasons == [] -> claim(stands_alone, [Pair], Alone), Premises = [because(Alone, [])] ; Premises = Reasons ).

reason(context(_, _, constraints(Required, _, _)), Pair, because(Claim, [])) :-
    memberchk(Pair, Required),
    claim(required, [Pair], Claim).
reason(Context, Pair, Proof) :-
    permission(Context, Pair, Proof).
reason(Context, Pair, because(Claim, Premises)) :-
    holder(Context, Pair, Parent),
    ( Pair = predicate(_)-_ -> Name = predicates_of ; Name = arguments_of ),
    claim(Name, [Pair, Parent], Claim),
    line_of_support(Context, Parent, Premises).

% One line up to the top is enough: all of them could be exponentially many.
line_of_support(Context, Pair, [Permission|Above]) :-
    permission(Context, Pair, Permission),
    (   holder(Context, Pair, Parent)
    ->  claim(arguments_of, [Pair, Parent], Claim),
        line_of_support(Context, Parent, Premises),
        Above = [because(Claim, Premises)]
    ;   Above = []
    ).

permission(context(Analogy, _, _), Base-Target, because(Claim, [])) :-
    integer(Base),
    item_verdict(Analogy, Base, Target, pairs(Role, _, _)),
    predicate_pair(Analogy, Base-Target, Left-Right),
    (   Left == Right
    ->  Claim = identicality(base(Base), target(Target), Left)
    ;   Role = ascension(Superordinate)
    ->  Claim = minimal_ascension(Left, Right, predicate(Superordinate))
    ;   Role == argument, functions(Analogy, Base-Target)
    ->  Claim = both_functions(Left, Right)
    ;   Claim = allowed_by_rules(Left, Right)
    ).

functions(Analogy, Base-Target) :-
    arg(1, Analogy, Rules),
    base_item(Analogy, Base, expression(_, Left, _)),
    target_item(Analogy, Target, expression(_, Right, _)),
    forall(member(Number, [Left, Right]), ( shape(Rules, Number, Shape), kind(Shape, function) )).

% Parent is a mapped pair that has Pair as arguments or as predicates. Later items, often the larger, come first.
holder(context(Analogy, _, _), Pair, Base-Target) :-
    arg(4, Analogy, Pairs),
    reverse(Pairs, Latest),
    member(Base-Target, Latest),
    (   Pair = predicate(_)-_
    ->  predicate_pair(Analogy, Base-Target, Pair)
    ;   Pair = Argument-_,
        base_item(Analogy, Base, expression(_, _, Arguments)),
        memberchk(Argument, Arguments)
    ).

% Why not

why_not(Context, Pair, because(Claim, Premises)) :-
    claim(does_not_correspond, [Pair], Claim),
    (   obstacles(Context, Pair, Premises)
    ->  true
    ;   Context = context(Analogy, _, _),
        Pair = Base-Target,
        (   integer(Base), item_verdict(Analogy, Base, Target, pairs(Role, _, _))
        ->  ( Role == seed -> Name = not_in_a_kernel ; Name = only_as_arguments )
        ;   Name = not_proposed
        ),
        claim(Name, [Pair], Absence),
        Premises = [because(Absence, [])]
    ).

% A fault in the pair itself is a better answer than a rival, which another mapping might not have.
obstacles(Context, Pair, Proofs) :-
    Context = context(Analogy, _, _),
    needs(Analogy, [Pair-[]], [], Needs),
    (   member(Need-Path, Needs), broken_rule(Analogy, Need, Fault)
    ->  Faults = [Fault]
    ;   pairs_keys(Needs, Pairs), partition(subsumes_term(predicate(_)-_), Pairs, Predicates, Items),
        ( shared_partner(Items, Reason) ; shared_partner(Predicates, Reason) )
    ->  Need-Path = Pair-[], Faults = [because(Reason, [])]
    ;   member(Need-Path, Needs), constrained(Context, Need, Fault)
    ->  Faults = [Fault]
    ;   member(Need-Path, Needs), findall(Fault, rival(Context, Need, Fault), Faults), Faults \== []
    ->  true
    ;   member(Need-Path, Needs), stranded_argument(Context, Need, Fault)
    ->  Faults = [Fault]
    ),
    through(Path, Need, Faults, Proofs).

% Needs holds each pair that parallel connectivity forces, nearest first, with the pairs on the way to it.
needs(_, [], _, []).
needs(Analogy, [Pair-Path|Queue], Seen, Needs) :-
    (   memberchk(Pair, Seen)
    ->  needs(Analogy, Queue, Seen, Needs)
    ;   Needs = [Pair-Path|More],
        findall(Next-[Pair|Path], forces(Analogy, Pair, Next), Forced),
        append(Queue, Forced, Longer),
        needs(Analogy, Longer, [Pair|Seen], More)
    ).

forces(Analogy, Base-Target, Next) :-
    integer(Base),
    argument_pairs(Analogy, Base-Target, Below),
    ( Below = ordered(Pairs), member(Next, Pairs) ; predicate_pair(Analogy, Base-Target, Next) ).

through([], _, Proofs, Proofs).
through([Parent|Path], Pair, Below, Proofs) :-
    claim(would_need, [Parent, Pair], Claim),
    through(Path, Parent, [because(Claim, Below)], Proofs).

broken_rule(Analogy, Base-Target, because(Claim, [])) :-
    integer(Base),
    item_verdict(Analogy, Base, Target, Rule),
    atom(Rule),
    Rule \== entities,
    claim(Rule, [Base-Target], Claim).

constrained(context(_, _, constraints(_, Excluded, _)), Pair, because(Claim, [])) :-
    memberchk(Pair, Excluded),
    claim(excluded, [Pair], Claim).
constrained(context(Analogy, _, constraints(_, _, true)), Base-Target, because(identical_functions(Left, Right), [])) :-
    (   integer(Base)
    ->  functions(Analogy, Base-Target),
        predicate_pair(Analogy, Base-Target, Left-Right)
    ;   Left-Right = Base-Target,
        Analogy = analogy(Rules, BaseItems, TargetItems, _, _),
        names_function(Rules, BaseItems, Left),
        names_function(Rules, TargetItems, Right)
    ),
    Left \== Right.

names_function(Rules, Items, predicate(Name)) :-
    arg(_, Items, expression(_, Number, _)),
    shape(Rules, Number, Shape),
    predicate(Shape, Name),
    !,
    kind(Shape, function).

rival(Context, Base-Target, because(Claim, [Why])) :-
    Context = context(_, Partners, _),
    get_dict(Key, Partners, Value),
    ( integer(Key) -> Rival = Key-Value ; Rival = predicate(Key)-predicate(Value) ),
    Rival \== Base-Target,
    ( Rival = Base-_ ; Rival = _-Target ),
    claim(in_the_way, [Base-Target, Rival], Claim),
    why(Context, Rival, Why).

stranded_argument(Context, Base-Target, because(no_partner(base(Argument), target(Target)), Proofs)) :-
    integer(Base),
    Context = context(Analogy, _, _),
    argument_pairs(Analogy, Base-Target, unordered(Left, Right)),
    member(Argument, Left),
    maplist(obstacle_between(Context, Argument), Right, Proofs).

obstacle_between(Context, Base, Target, Proof) :-
    obstacles(Context, Base-Target, [Proof|_]).
