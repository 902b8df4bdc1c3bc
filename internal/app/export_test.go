package app

// RoutePatterns lists the routes of a server without single sign-on.
func RoutePatterns(s *Server) (patterns []string) {
	for pattern := range s.routes(s.newAPI()) {
		patterns = append(patterns, pattern)
	}
	return patterns
}

// Close releases a server that has not run.
func Close(s *Server) error { return s.close() }
