:- module(inference, [inferences/3, inference_support/3]).

/** <module> Candidate inferences

An image is the id of a target item, -1 - Id for the skolem of base entity Id, or [Predicate|Images].
*/

:- set_prolog_flag(optimise, true).

:- use_module(alignment).
:- use_module(shapes).
:- use_module(structure).

%!  inferences(+Direction, +Analogy, -Inferences:list) is det.
%
%   Inferences holds [Root, Image] for each base root that is not mapped, is not ubiquitous, and has something mapped
%   under it. Nothing says that the image is true of the target, or new to it. Direction is `forward`, or
%   `reverse` to exchange the two sides.

inferences(Direction, Given, Inferences) :-
    converses(Direction, Given, Converses),
    facing(Direction, Given, Analogy),
    Analogy = analogy(Rules, Items, _, _, _),
    pair_table(Analogy, Partners),
    compound_name_arguments(Items, _, List),
    compound_name_arity(Items, _, Count),
    compound_name_arity(Notes, notes, Count),
    maplist(project(Rules, Partners, Converses, Notes), List),
    findall([Root, Image],
            ( arg(Place, Notes, note(Image, Anchored, Nested)),
              Anchored == true,
              var(Nested),
              \+ integer(Image),
              arg(Place, Items, expression(Root, Number, _)),
              shape(Rules, Number, Shape),
              \+ ubiquitous(Shape)
            ),
            Inferences).

facing(forward, Analogy, Analogy).
facing(reverse, analogy(Rules, Bases, Targets, Pairs, Required), analogy(Rules, Targets, Bases, Back, RequiredBack)) :-
    transpose_pairs(Pairs, Back),
    transpose_pairs(Required, RequiredBack).

% A predicate that was paired with its converse, as `above` with `below`, carries over with its arguments reversed.
converses(Direction, Analogy, Names) :-
    arg(4, Analogy, Pairs),
    findall(Name,
            ( member(Base-Target, Pairs),
              predicate_pair(Analogy, Base-Target, predicate(Left)-predicate(Right)),
              Left \== Right,
              item_verdict(Analogy, Base, Target, pairs(_, reversed, _)),
              ( Direction == forward -> Name = Left ; Name = Right )
            ),
            Names).

% An item's note is note(Image, Anchored, Nested). The two flags stay unbound until they are found true.
project(Rules, Partners, Converses, Notes, Item) :-
    arg(1, Item, Id),
    Place is Id + 1,
    arg(Place, Notes, note(Image, Anchored, _)),
    ( Item = expression(_, Number, Arguments) -> images(Arguments, Notes, Images, Anchored) ; true ),
    (   get_dict(Id, Partners, Image)
    ->  Anchored = true
    ;   Item = entity(_)
    ->  Image is -1 - Id
    ;   shape(Rules, Number, Shape),
        predicate(Shape, Name),
        ( get_dict(Name, Partners, Partner) -> true ; Partner = Name ),
        ( memberchk(Name, Converses) -> reverse(Images, Facing) ; Facing = Images ),
        Image = [Partner|Facing]
    ).

images([], _, [], _).
images([Id|Ids], Notes, [Image|Images], Anchored) :-
    Place is Id + 1,
    arg(Place, Notes, note(Image, Below, true)),
    ( Below == true -> Anchored = true ; true ),
    images(Ids, Notes, Images, Anchored).

%!  inference_support(+Analogy, +Root, -Grounds:list) is det.
%
%   Grounds are the largest mapped parts of Root, as Base-Target, then skolem(Entity) for each unmapped entity and
%   substitution(Name, Partner) for each predicate that gives way to another.

inference_support(Analogy, Root, Grounds) :-
    pair_table(Analogy, Partners),
    findall(Ground, ground_under(Analogy, Partners, Root, Ground), Found),
    list_to_set(Found, Distinct),
    partition(subsumes_term(_-_), Distinct, Mapped, Others),
    append(Mapped, Others, Grounds).

ground_under(Analogy, Partners, Id, Ground) :-
    (   get_dict(Id, Partners, Target)
    ->  Ground = Id-Target
    ;   base_item(Analogy, Id, expression(_, Number, Arguments))
    ->  (   arg(1, Analogy, Rules),
            shape(Rules, Number, Shape),
            predicate(Shape, Name),
            get_dict(Name, Partners, Partner),
            Partner \== Name,
            Ground = substitution(predicate(Name), predicate(Partner))
        ;   member(Argument, Arguments),
            ground_under(Analogy, Partners, Argument, Ground)
        )
    ;   Ground = skolem(base(Id))
    ).
