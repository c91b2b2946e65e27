package io.bdrproxy.it.harness;

import io.bdrproxy.admin.sandbox.ServerKind;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.ArgumentsProvider;
import org.junit.jupiter.params.support.ParameterDeclarations;

/** The kinds of server on which a test with {@link EachKind} runs. */
final class Kinds implements ArgumentsProvider {
    private static final boolean THOROUGH = Boolean.getBoolean("bdr.thorough");

    @Override
    public Stream<Arguments> provideArguments(ParameterDeclarations parameters, ExtensionContext context) {
        List<ServerKind> kinds = Needs.kinds();
        return Stream.of(context.getRequiredTestMethod(), context.getRequiredTestClass())
                .map(element -> element.getAnnotation(Costly.class))
                .filter(costly -> costly != null && !THOROUGH && kinds.contains(costly.value()))
                .findFirst()
                .map(costly -> List.of(costly.value()))
                .orElse(kinds)
                .stream()
                .map(Arguments::of);
    }
}
