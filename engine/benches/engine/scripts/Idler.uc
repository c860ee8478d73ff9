class Idler extends Actor;
