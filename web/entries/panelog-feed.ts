import '../feed/feed.ts';
