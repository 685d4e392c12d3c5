"""From a raw puzzle to a Board, on any layout. A square is just a layout."""
