package io.bdrproxy.cluster.agent;

import io.bdrproxy.cluster.election.Report;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What an agent last saw and decided.
 *
 * @param report null until it has looked at its server
 * @param decisions how often each kind of step has been taken, by a label from a fixed set
 */
public record AgentStatus(@Nullable Report report, boolean semiSynchronous, Map<String, Long> decisions) {}
