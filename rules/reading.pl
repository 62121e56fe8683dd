:- module(reading, [text_terms/2]).

/** <module> Reading a user's Prolog text as data
*/

%!  text_terms(+Text, -Terms:list) is det.
%
%   Terms has term(Line, Term, VariableNames) for each term of Text. Nothing in it is run.
%
%   @throws refused(Line, Reason)

text_terms(Text, Terms) :-
    setup_call_cleanup(open_string(Text, Stream), stream_terms(Stream, Terms), close(Stream)).

stream_terms(Stream, Terms) :-
    % Asking for quasi quotations keeps the reader from running their parsers.
    catch(read_term(Stream, Term, [term_position(Position), quasi_quotations(Quotations), variable_names(Names)]),
          error(syntax_error(What), stream(_, ErrorLine, _, _)),
          throw(refused(ErrorLine, syntax(What)))),
    (   Term == end_of_file
    ->  Terms = []
    ;   stream_position_data(line_count, Position, Line),
        ( Quotations == [] -> true ; throw(refused(Line, syntax(quasi_quotation))) ),
        Terms = [term(Line, Term, Names)|Rest],
        stream_terms(Stream, Rest)
    ).
