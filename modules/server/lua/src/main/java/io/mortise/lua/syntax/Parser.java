package io.mortise.lua.syntax;

import static io.mortise.lua.syntax.TokenType.ASSIGN;
import static io.mortise.lua.syntax.TokenType.CLOSE_BRACE;
import static io.mortise.lua.syntax.TokenType.CLOSE_BRACKET;
import static io.mortise.lua.syntax.TokenType.CLOSE_PARENTHESIS;
import static io.mortise.lua.syntax.TokenType.COLON;
import static io.mortise.lua.syntax.TokenType.COMMA;
import static io.mortise.lua.syntax.TokenType.DO;
import static io.mortise.lua.syntax.TokenType.DOT;
import static io.mortise.lua.syntax.TokenType.END;
import static io.mortise.lua.syntax.TokenType.NAME;
import static io.mortise.lua.syntax.TokenType.OPEN_BRACE;
import static io.mortise.lua.syntax.TokenType.OPEN_BRACKET;
import static io.mortise.lua.syntax.TokenType.OPEN_PARENTHESIS;
import static io.mortise.lua.syntax.TokenType.SEMICOLON;

import io.mortise.lua.syntax.Expression.Call;
import io.mortise.lua.syntax.Expression.Constant;
import io.mortise.lua.syntax.Expression.Field;
import io.mortise.lua.syntax.Expression.Global;
import io.mortise.lua.syntax.Expression.Index;
import io.mortise.lua.syntax.Expression.Method;
import io.mortise.lua.syntax.Expression.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** A recursive-descent parser for the grammar in section 8 of the Lua 5.1 reference manual. */
public final class Parser {
    /** How deep blocks and expressions may be nested. It bounds the recursion here, and in all that walks the tree. */
    private static final int MAX_DEPTH = 200;

    /** The slots in which a {@code for} loop keeps its state. No source can name them. */
    private static final List<String> LOOP_STATE = List.of("(first)", "(second)", "(third)");

    private final TokenStream tokens;
    private FunctionScope scope;
    private int depth;

    private Parser(TokenStream tokens) {
        this.tokens = tokens;
        this.scope = new FunctionScope(null, tokens, 0);
    }

    /**
     * Parses a chunk, or throws a {@link SyntaxException}.
     *
     * @param allocations is told about how many bytes each token takes. It may throw to end the parse.
     */
    public static FunctionBody parse(byte[] source, String chunkName, LongConsumer allocations) {
        Parser parser = new Parser(new TokenStream(new Lexer(source, chunkName), allocations));
        parser.scope.isVararg = true;
        List<Statement> statements = parser.statements();
        parser.tokens.expect(TokenType.END_OF_SOURCE);
        return new FunctionBody(List.of(), true, null, false, List.of(), statements);
    }

    // Statements

    /** Parses statements up to the end of their block. Their variables stay visible. */
    private List<Statement> statements() {
        descend();
        List<Statement> statements = new ArrayList<>();
        boolean mayGoOn = true;
        while (mayGoOn && !tokens.type().endsBlock()) {
            mayGoOn = tokens.type() != TokenType.RETURN && tokens.type() != TokenType.BREAK;
            statements.add(statement());
            tokens.accept(SEMICOLON);
        }
        depth--;
        return statements;
    }

    private List<Statement> block() {
        int opened = scope.openBlock();
        List<Statement> statements = statements();
        scope.closeBlock(opened);
        return statements;
    }

    private Statement statement() {
        int line = tokens.line();
        return switch (tokens.type()) {
            case IF -> ifStatement(line);
            case WHILE -> whileLoop(line);
            case DO -> doBlock(line);
            case FOR -> forLoop(line);
            case REPEAT -> repeatLoop(line);
            case FUNCTION -> functionStatement(line);
            case LOCAL -> declaration();
            case RETURN -> returnStatement();
            case BREAK -> breakStatement();
            default -> callOrAssignment();
        };
    }

    private Statement ifStatement(int line) {
        List<Statement.Branch> branches = new ArrayList<>();
        do {
            tokens.take();
            Expression condition = expression();
            tokens.expect(TokenType.THEN);
            branches.add(new Statement.Branch(condition, block()));
        } while (tokens.type() == TokenType.ELSEIF);
        List<Statement> otherwise = tokens.accept(TokenType.ELSE) ? block() : List.of();
        tokens.expectClosing(END, TokenType.IF, line);
        return new Statement.If(branches, otherwise);
    }

    private Statement doBlock(int line) {
        tokens.take();
        List<Statement> body = block();
        tokens.expectClosing(END, DO, line);
        return new Statement.Block(body);
    }

    private Statement whileLoop(int line) {
        tokens.take();
        Expression condition = expression();
        tokens.expect(DO);
        return new Statement.While(condition, loopBody(List.of(), TokenType.WHILE, line));
    }

    private Statement repeatLoop(int line) {
        tokens.take();
        int opened = scope.openBlock();
        scope.openLoops++;
        List<Statement> body = statements();
        scope.openLoops--;
        tokens.expectClosing(TokenType.UNTIL, TokenType.REPEAT, line);
        Expression condition = expression();
        scope.closeBlock(opened);
        return new Statement.Repeat(body, condition);
    }

    private Statement forLoop(int line) {
        tokens.take();
        String name = tokens.expectName();
        if (tokens.type() != ASSIGN && tokens.type() != COMMA && tokens.type() != TokenType.IN) {
            throw tokens.error("'=' or 'in' expected");
        }
        List<Variable> variables = new ArrayList<>();
        LOOP_STATE.forEach(state -> variables.add(scope.declare(state, variables.size())));
        variables.add(scope.declare(name, variables.size()));
        return tokens.accept(ASSIGN) ? numericFor(variables, line) : genericFor(variables, line);
    }

    private Statement numericFor(List<Variable> variables, int line) {
        Expression start = expression();
        tokens.expect(COMMA);
        Expression limit = expression();
        Expression step = tokens.accept(COMMA) ? expression() : new Constant(1.0);
        tokens.expect(DO);
        int doLine = tokens.lastLine();
        List<Statement> body = loopBody(variables, TokenType.FOR, line);
        return new Statement.NumericFor(variables.get(LOOP_STATE.size()), List.of(start, limit, step), body, doLine);
    }

    private Statement genericFor(List<Variable> variables, int line) {
        while (tokens.accept(COMMA)) {
            variables.add(scope.declare(tokens.expectName(), variables.size()));
        }
        tokens.expect(TokenType.IN);
        int valuesLine = tokens.line();
        List<Expression> values = expressions();
        tokens.expect(DO);
        List<Statement> body = loopBody(variables, TokenType.FOR, line);
        return new Statement.GenericFor(
                variables.subList(LOOP_STATE.size(), variables.size()), values, body, valuesLine);
    }

    private List<Statement> loopBody(List<Variable> variables, TokenType opening, int line) {
        int opened = scope.openBlock();
        scope.show(variables);
        scope.openLoops++;
        List<Statement> body = statements();
        scope.openLoops--;
        scope.closeBlock(opened);
        tokens.expectClosing(END, opening, line);
        return body;
    }

    private Statement functionStatement(int line) {
        tokens.take();
        Expression target = name();
        boolean isMethod = false;
        while (!isMethod && (tokens.type() == DOT || tokens.type() == COLON)) {
            isMethod = tokens.type() == COLON;
            target = field(target);
        }
        return new Statement.Assignment(List.of(assignable(target)), List.of(function(isMethod, line)), line);
    }

    private Statement declaration() {
        tokens.take();
        if (tokens.accept(TokenType.FUNCTION)) {
            Variable variable = scope.declareVisible(tokens.expectName());
            return new Statement.FunctionDeclaration(variable, function(false, tokens.line()));
        }
        List<Variable> variables = new ArrayList<>();
        do {
            variables.add(scope.declare(tokens.expectName(), variables.size()));
        } while (tokens.accept(COMMA));
        List<Expression> values = tokens.accept(ASSIGN) ? expressions() : List.of();
        scope.show(variables);
        return new Statement.Declaration(variables, values);
    }

    private Statement returnStatement() {
        tokens.take();
        return new Statement.Return(
                tokens.type().endsBlock() || tokens.type() == SEMICOLON ? List.of() : expressions());
    }

    private Statement breakStatement() {
        tokens.take();
        if (scope.openLoops == 0) {
            throw tokens.error("no loop to break");
        }
        return new Statement.Break();
    }

    private Statement callOrAssignment() {
        Expression first = suffixedExpression();
        if (first instanceof Call call) {
            return new Statement.CallStatement(call);
        }
        List<Expression> targets = new ArrayList<>(List.of(assignable(first)));
        while (tokens.accept(COMMA)) {
            Expression target = suffixedExpression();
            scope.requireAtMost(targets.size(), MAX_DEPTH - depth, "variables in assignment");
            targets.add(assignable(target));
        }
        tokens.expect(ASSIGN);
        List<Expression> values = expressions();
        return new Statement.Assignment(targets, values, tokens.lastLine());
    }

    private Expression assignable(Expression target) {
        if (target instanceof Reference reference) {
            reference.variable().noteAssignment();
        } else if (!(target instanceof Global || target instanceof Index)) {
            throw tokens.error("syntax error");
        }
        return target;
    }

    // Expressions

    private List<Expression> expressions() {
        List<Expression> list = new ArrayList<>();
        Expression last = expression();
        while (tokens.accept(COMMA)) {
            list.add(readHere(last));
            last = expression();
        }
        list.add(last);
        return list;
    }

    private Expression expression() {
        return expression(0);
    }

    /** Parses an expression whose operators bind more tightly than the precedence. */
    private Expression expression(int precedence) {
        descend();
        Expression left = unaryExpression();
        Operator operator;
        while ((operator = Operator.of(tokens.type())) != null && operator.leftPrecedence > precedence) {
            tokens.take();
            left = Folding.binary(operator, readHere(left), expression(operator.rightPrecedence), tokens.lastLine());
        }
        depth--;
        return left;
    }

    private Expression unaryExpression() {
        if (tokens.accept(TokenType.NOT)) {
            return Folding.not(expression(Operator.UNARY_PRECEDENCE));
        }
        if (tokens.accept(TokenType.MINUS)) {
            return Folding.negate(expression(Operator.UNARY_PRECEDENCE), tokens.lastLine());
        }
        if (tokens.accept(TokenType.HASH)) {
            return new Expression.Length(expression(Operator.UNARY_PRECEDENCE), tokens.lastLine());
        }
        return switch (tokens.type()) {
            case NIL, NUMBER, STRING -> new Constant(tokens.take().value());
            case TRUE, FALSE -> new Constant(tokens.take().type() == TokenType.TRUE);
            case ELLIPSIS -> varargs();
            case OPEN_BRACE -> table();
            case FUNCTION -> {
                tokens.take();
                yield function(false, tokens.line());
            }
            default -> suffixedExpression();
        };
    }

    private Expression varargs() {
        if (!scope.isVararg) {
            throw tokens.error("cannot use '...' outside a vararg function");
        }
        tokens.take();
        scope.usesVarargs = true;
        return new Expression.Varargs();
    }

    private Expression suffixedExpression() {
        Expression left = tokens.type() == NAME ? name() : parenthesized();
        while (true) {
            switch (tokens.type()) {
                case DOT -> left = field(left);
                case OPEN_BRACKET -> left = new Index(left, bracketedKey(), tokens.lastLine());
                case OPEN_PARENTHESIS, OPEN_BRACE, STRING -> left = call(left, null);
                case COLON -> {
                    tokens.take();
                    Method method = new Method(tokens.expectName(), tokens.lastLine());
                    left = call(readHere(left), method);
                }
                default -> {
                    return left;
                }
            }
        }
    }

    private Expression name() {
        String name = tokens.expectName();
        Reference reference = scope.resolve(name);
        return reference != null ? reference : new Global(name, tokens.lastLine());
    }

    private Expression parenthesized() {
        int line = tokens.line();
        if (!tokens.accept(OPEN_PARENTHESIS)) {
            throw tokens.error("unexpected symbol");
        }
        Expression inner = expression();
        tokens.expectClosing(CLOSE_PARENTHESIS, OPEN_PARENTHESIS, line);
        return Folding.parenthesize(readHere(inner));
    }

    private Expression field(Expression left) {
        tokens.take();
        return new Index(left, new Constant(tokens.expectName()), tokens.lastLine());
    }

    private Expression bracketedKey() {
        tokens.take();
        Expression key = expression();
        tokens.expect(CLOSE_BRACKET);
        return key;
    }

    private Expression call(Expression left, @Nullable Method method) {
        int line = tokens.line();
        List<Expression> arguments = switch (tokens.type()) {
            case OPEN_PARENTHESIS -> parenthesizedArguments(line);
            case OPEN_BRACE -> List.of(table());
            case STRING -> List.of(new Constant(tokens.take().value()));
            default -> throw tokens.error("function arguments expected");
        };
        return new Call(left, method, arguments, line);
    }

    private List<Expression> parenthesizedArguments(int line) {
        if (line != tokens.lastLine()) {
            throw tokens.error("ambiguous syntax (function call x new statement)");
        }
        tokens.take();
        if (tokens.accept(CLOSE_PARENTHESIS)) {
            return List.of();
        }
        List<Expression> arguments = expressions();
        tokens.expectClosing(CLOSE_PARENTHESIS, OPEN_PARENTHESIS, line);
        int last = arguments.size() - 1;
        arguments.set(last, readHere(arguments.get(last)));
        return arguments;
    }

    private Expression table() {
        int line = tokens.line();
        tokens.take();
        List<Field> fields = new ArrayList<>();
        while (tokens.type() != CLOSE_BRACE) {
            readLastItemHere(fields);
            fields.add(tableField());
            if (!tokens.accept(COMMA) && !tokens.accept(SEMICOLON)) {
                break;
            }
        }
        tokens.expectClosing(CLOSE_BRACE, OPEN_BRACE, line);
        readLastItemHere(fields);
        return new Expression.Table(fields);
    }

    private Field tableField() {
        Expression key = null;
        if (tokens.type() == OPEN_BRACKET || (tokens.type() == NAME && tokens.typeAhead() == ASSIGN)) {
            key = tokens.type() == NAME ? new Constant(tokens.expectName()) : bracketedKey();
            tokens.expect(ASSIGN);
        }
        return new Field(key, expression(), tokens.lastLine());
    }

    private Expression.Function function(boolean isMethod, int line) {
        FunctionScope outer = scope;
        scope = new FunctionScope(outer, tokens, line);
        List<Variable> parameters = parameters(isMethod);
        Variable arg = scope.isVararg ? scope.declareVisible("arg") : null;
        tokens.expect(CLOSE_PARENTHESIS);
        List<Statement> statements = statements();
        tokens.expectClosing(END, TokenType.FUNCTION, line);
        boolean fillsArg = arg != null && arg.isUsed() && !scope.usesVarargs;
        FunctionBody body = new FunctionBody(parameters, scope.isVararg, arg, fillsArg, scope.upvalues, statements);
        scope = outer;
        return new Expression.Function(body);
    }

    private List<Variable> parameters(boolean isMethod) {
        tokens.expect(OPEN_PARENTHESIS);
        List<Variable> parameters = new ArrayList<>();
        if (isMethod) {
            parameters.add(scope.declareVisible("self"));
        }
        for (boolean more = tokens.type() != CLOSE_PARENTHESIS; more; more = !scope.isVararg && tokens.accept(COMMA)) {
            if (tokens.type() == NAME) {
                parameters.add(scope.declareVisible(tokens.expectName()));
            } else if (tokens.accept(TokenType.ELLIPSIS)) {
                scope.isVararg = true;
            } else {
                throw tokens.error("<name> or '...' expected");
            }
        }
        return parameters;
    }

    /**
     * Gives a global or a field the line of the token just taken. C Lua reports a failed read on the line where it sees
     * how the value is used: at the following operator, comma or closing bracket.
     */
    private Expression readHere(Expression expression) {
        int line = tokens.lastLine();
        if (expression instanceof Global global && global.line() != line) {
            return new Global(global.name(), line);
        }
        return expression instanceof Index index && index.line() != line
                ? new Index(index.left(), index.key(), line)
                : expression;
    }

    private void readLastItemHere(List<Field> fields) {
        int last = fields.size() - 1;
        if (last >= 0 && fields.get(last).key() == null) {
            fields.set(last, new Field(null, readHere(fields.get(last).value()), tokens.lastLine()));
        }
    }

    private void descend() {
        if (++depth > MAX_DEPTH) {
            throw tokens.limitError("chunk has too many syntax levels");
        }
    }
}
